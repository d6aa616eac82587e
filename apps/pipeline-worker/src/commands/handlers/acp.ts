import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type Child, conversationKey, SESSION, UserError } from '@turnlane/contracts';
import { Lanes } from '@turnlane/lanes';
import { childIdentity, childName, describeChild, labelOf, originOf, splitFirstWord, takeFlags } from '@turnlane/rules';
import { Subagents } from '@turnlane/runtime';
import { Children, FocusBindings } from '@turnlane/store';
import { type Call, type Effect, type Outcome, usageError } from '../call.js';
import { describeOptions, directory, OPTION_ACTIONS } from './acp-options.js';
import { bindHere, FocusCommands } from './focus.js';

const HELP = `/acp spawn [harness] [--bind here] [--cwd <dir>] [--label <label>]
/acp sessions, doctor [harness], install
For the session that is bound here, or with --session <key|id|label>:
/acp steer <text>, cancel, close, status
/acp model <id>, set-mode <mode>, set <option> <value>, cwd <dir>
/acp permissions <ask|approve-reads|approve-all|deny-all>, timeout <seconds>, reset-options`;

const INSTALL = `1. Install a program that speaks the Agent Client Protocol on every agent runner.
2. Configure it: acp: { enabled: true, harnesses: { coder: { command: "<program>", args: [], env: {} } } }
3. Check it with /acp doctor coder, and start it with /acp spawn coder --bind here.`;

/** `/acp`. It changes what is stored, and whichever runner hosts the harness acts on that. */
@Injectable()
export class AcpCommand {
  constructor(
    private readonly children: Children,
    private readonly focusBindings: FocusBindings,
    private readonly lanes: Lanes,
    private readonly subagents: Subagents,
    private readonly focus: FocusCommands,
  ) {}

  async run(call: Call): Promise<Outcome> {
    const [word, args] = splitFirstWord(call.args);
    const action = word.toLowerCase();
    if (action === '' || action === 'help') return HELP;
    if (action === 'install') return INSTALL;
    if (action === 'sessions') return this.#list();
    if (action === 'doctor') return { task: { kind: 'acp-doctor', harness: harnessNamed(args, call) } };
    if (action === 'spawn') return this.#spawn({ ...call, args });

    const control = this.#controlFor(action);
    if (!control) throw usageError(call);
    const { flags, rest } = takeFlags(args, ['session']);
    return control(await this.#target(call, flags.session), { ...call, args: rest });
  }

  #controlFor(action: string): ((child: Child, call: Call) => Outcome | Promise<Outcome>) | undefined {
    if (action === 'steer') return steer;
    if (action === 'status') return (child) => this.#status(child);
    if (action === 'cancel') return (child) => this.#cancel(child);
    if (action === 'close') return (child) => this.#close(child);
    const read = OPTION_ACTIONS.get(action);
    if (!read) return undefined;
    return ({ key, options }, { args }) =>
      async ({ children }) => {
        await children.setOptions(key, read(args, options));
        return { reply: `From the next turn on:\n${describeOptions((await children.find(key))!.options)}` };
      };
  }

  #spawn(call: Call): Effect {
    const { id, agentId, sessionKey, message, isOwner, settings } = call;
    const { flags, rest } = takeFlags(call.args, ['bind', 'cwd', 'label']);
    if (flags.bind !== undefined && flags.bind.toLowerCase() !== 'here')
      throw new UserError('Write --bind here, or leave it out.');
    const options = { harness: harnessNamed(rest, call), cwd: flags.cwd && directory(flags.cwd) };
    const { maxConcurrentSessions: limit } = settings.config.acp;
    return async (records) => {
      await records.children.lockAcpSessions();
      await records.children.lockFamily(sessionKey);
      if ((await records.children.running('acp')).length >= limit)
        throw new UserError(
          `The limit of ${limit} open ACP sessions is reached (acp.maxConcurrentSessions). See /acp sessions.`,
        );
      const child = await records.children.add({
        ...childIdentity('acp', agentId, randomUUID()),
        cause: id,
        parentKey: sessionKey,
        ancestors: [sessionKey],
        label: labelOf(flags.label ?? options.harness),
        origin: originOf({ agentId, message, isOwner }),
        options,
      });
      const next = flags.bind ? await bindHere(records, call, child) : `Talk to it after /focus ${child.id}.`;
      return { reply: `Opened ${childName(child)} (${child.id}). ${next}` };
    };
  }

  async #list(): Promise<string> {
    const open = await this.children.running('acp');
    return open.map((child) => describeChild(child, Date.now())).join('\n') || 'No ACP session is open.';
  }

  async #status(child: Child): Promise<string> {
    const { length } = await this.lanes.extent(SESSION, child.key);
    const lines = [describeChild(child, Date.now()), `Session: ${child.key}`, `Turns under way or waiting: ${length}`];
    return [...lines, describeOptions(child.options)].join('\n');
  }

  async #cancel({ key }: Child): Promise<Outcome> {
    if ((await this.lanes.extent(SESSION, key)).length === 0) return 'No turn is under way.';
    return async (records) => {
      await this.subagents.cut(records, key);
      return { reply: 'Cancelled the turn.', changedSessions: [key] };
    };
  }

  #close(child: Child): Effect {
    return async (records) => {
      await records.children.lockFamily(child.parentKey);
      await records.children.end(child.key, 'closed');
      await this.subagents.dismiss(records, child.key);
      return { reply: `Closed ${childName(child)}.`, changedSessions: [child.key] };
    };
  }

  async #target(call: Call, given: string | undefined): Promise<Child> {
    const name = given ?? (await this.focusBindings.find(conversationKey(call.message)))?.sessionKey;
    if (name === undefined) throw new UserError('No session is bound here. Name one with --session <key|id|label>.');
    const child = await this.focus.target(call, name);
    if (child.kind !== 'acp') throw new UserError(`${childName(child)} is a subagent, not an ACP session.`);
    return child;
  }
}

/** The protocol takes no input during a turn, so the turn is cancelled and the text begins the next. */
function steer({ key, agentId, options: { timeoutSeconds } }: Child, call: Call): Outcome {
  const { id, isOwner, args: text } = call;
  if (text === '') throw usageError(call);
  const message = { ...call.message, text, textForAgent: undefined };
  const payload = { agentId, message, isOwner, timeoutSeconds, overrides: { queueMode: 'interrupt' as const } };
  return { handOvers: [{ sessionKey: key, id, payload }] };
}

function harnessNamed(name: string, { settings }: Call): string {
  const { enabled, defaultAgent, harnesses } = settings.config.acp;
  if (!enabled) throw new UserError('ACP is off. Set acp.enabled to true: see /acp install.');
  const known = Object.keys(harnesses);
  const id = name || (defaultAgent ?? (known.length === 1 ? known[0]! : ''));
  if (known.includes(id)) return id;
  throw new UserError(
    known.length > 0 ? `Name a harness: ${known.join(', ')}.` : 'acp.harnesses is empty. See /acp install.',
  );
}
