import { Injectable } from '@nestjs/common';
import { type Child, UserError } from '@turnlane/contracts';
import {
  announcementOf,
  childName,
  clip,
  describeChild,
  modelOf,
  namesChild,
  quotedLine,
  splitFirstWord,
  steeringTurn,
} from '@turnlane/rules';
import { Subagents } from '@turnlane/runtime';
import { Children, Sessions } from '@turnlane/store';
import { type Call, type Effect, type Outcome, type Result, usageError } from '../call.js';

const LOG_LENGTH = { usual: 20, most: 100 };
const MAX_LOG_LINE_LENGTH = 500;

/** The commands that look at and control a session's own subagents. */
@Injectable()
export class SubagentCommands {
  constructor(
    private readonly children: Children,
    private readonly sessions: Sessions,
    private readonly subagents: Subagents,
  ) {}

  run(call: Call): Promise<Outcome> {
    const [action, args] = splitFirstWord(call.args);
    const rest = { ...call, args };
    switch (action.toLowerCase()) {
      case '':
      case 'list':
        return this.#list(rest);
      case 'info':
        return this.#info(rest);
      case 'log':
        return this.#log(rest);
      case 'spawn':
        return this.#spawn(rest);
      case 'kill':
        return this.kill(rest);
      case 'steer':
        return this.steer(rest);
      default:
        throw usageError(call);
    }
  }

  async kill(call: Call): Promise<Effect> {
    const named = call.args.toLowerCase() === 'all' ? undefined : await this.#named(call, call.args);
    return async (records) => {
      await records.children.lockFamily(call.sessionKey);
      const running = await records.children.running('subagent', call.sessionKey);
      const victims = running.filter(({ key }) => !named || key === named.key).reverse();
      if (victims.length === 0) return { reply: named ? `${childName(named)} has ended.` : 'No subagent is running.' };

      const changedSessions = victims.map(({ key }) => key);
      for (const { key, ancestors } of victims) {
        await records.children.end(key, 'killed');
        await this.subagents.dismiss(records, key);
        changedSessions.push(...(await this.subagents.killBelow(records, [...ancestors, key])));
      }
      const handOvers = victims.map((child) => ({ sessionKey: child.parentKey, ...announcementOf(child, 'killed')! }));
      return { reply: `Killed ${victims.map(childName).join(', ')}.`, changedSessions, handOvers };
    };
  }

  /** To a subagent if the first word names one that runs, and else to the session's own run. */
  async steer(call: Call): Promise<Outcome> {
    if (call.args === '') throw usageError(call);
    const [word, text] = splitFirstWord(call.args);
    const running = await this.children.running('subagent', call.sessionKey);
    const child = running.find((each) => namesChild(word, each));
    if (!child) return { turn: { text: call.args, overrides: { queueMode: 'steer' } } };
    if (text === '') throw usageError(call);
    // It works with an owner's authority, which the message would borrow.
    if (!call.isOwner) throw new UserError('Only an owner may steer a subagent.');

    const handOver = { sessionKey: child.key, id: call.id, payload: steeringTurn(child, text) };
    // Stored, so that a replay does not find the subagent ended and steer the session as well.
    return () => Promise.resolve<Result>({ reply: `Sent to ${childName(child)}.`, handOvers: [handOver] });
  }

  async #list({ sessionKey }: Call): Promise<string> {
    const lines = (await this.#of(sessionKey)).map((child) => describeChild(child, Date.now()));
    return lines.join('\n') || 'This session has no subagents.';
  }

  async #info(call: Call): Promise<string> {
    const child = await this.#named(call, call.args);
    const { key, agentId, options } = child;
    const agent = call.settings.agent(agentId) ?? call.agent;
    const session = await this.sessions.find(key);
    return [
      describeChild(child, Date.now()),
      `Session: ${key}`,
      `Model: ${modelOf(session?.overrides ?? {}, { ...call, agent }).ref}`,
      `Time limit: ${options.timeoutSeconds ? `${options.timeoutSeconds} s` : 'none'}`,
      `Its own subagents running: ${(await this.children.running('subagent', key)).length}`,
    ].join('\n');
  }

  async #log(call: Call): Promise<string> {
    const [name, given] = splitFirstWord(call.args);
    const limit = Number(given || LOG_LENGTH.usual);
    if (!Number.isInteger(limit) || limit < 1 || limit > LOG_LENGTH.most)
      throw new UserError(`The limit is a number of messages, from 1 to ${LOG_LENGTH.most}.`);
    const session = await this.sessions.find((await this.#named(call, name)).key);
    const steps = session ? await this.sessions.steps({ session, first: Math.max(0, session.length - limit) }) : [];
    const lines = steps
      .flatMap(({ messages }) => messages)
      .slice(-limit)
      .map((message) => {
        const calls =
          message.role === 'assistant' ? (message.toolCalls ?? []).map(({ name }) => `(calls ${name})`) : [];
        // A tool may have read what only an owner may.
        const text = message.role === 'tool' && !call.isOwner ? '(for owners)' : message.text;
        return quotedLine(message.role, [clip(text, MAX_LOG_LINE_LENGTH), ...calls].join(' ').trim());
      });
    return lines.join('\n') || 'It has not finished a step yet.';
  }

  async #spawn(call: Call): Promise<Effect> {
    const { id, sessionKey, settings, isOwner, message } = call;
    const [agentId, task] = splitFirstWord(call.args);
    if (!isOwner) throw new UserError('Only an owner may start a subagent.');
    if (task === '') throw usageError(call);
    const overrides = (await this.sessions.find(sessionKey))?.overrides ?? {};
    const turn = { agentId: call.agentId, message, isOwner };
    return async (records) => {
      const spawner = { cause: id, lineage: [sessionKey], turn, overrides, settings };
      const child = await this.subagents.spawn(records, spawner, { agentId, task });
      return { reply: `Started ${childName(child)} (${child.id}).` };
    };
  }

  async #named(call: Call, name: string): Promise<Child> {
    if (name === '') throw usageError(call);
    const child = (await this.#of(call.sessionKey)).find((each) => namesChild(name, each));
    if (!child) throw new UserError('This session has no such subagent. See /subagents.');
    return child;
  }

  async #of(sessionKey: string): Promise<Child[]> {
    return (await this.children.of(sessionKey)).filter(({ kind }) => kind === 'subagent');
  }
}
