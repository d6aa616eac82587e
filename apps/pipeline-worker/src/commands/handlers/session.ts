import { Injectable } from '@nestjs/common';
import { UserError } from '@turnlane/contracts';
import { chooseModel, splitFirstWord } from '@turnlane/rules';
import { Subagents } from '@turnlane/runtime';
import { Activities, type Activity } from '../activities.js';
import type { Call, Effect } from '../call.js';

/** The commands that cut a session. The runner and the dispatcher find the cut, and stop what lies before it. */
@Injectable()
export class SessionCommands {
  constructor(
    private readonly activities: Activities,
    private readonly subagents: Subagents,
  ) {}

  async stop(call: Call): Promise<Effect> {
    const activity = await this.activities.of(call);
    const bound = await this.activities.busyBoundSession(call);
    return async (records) => {
      const killed = await this.subagents.killBelow(records, [call.sessionKey]);
      await records.sessionControls.cut(call.sessionKey, activity.nowUs, { archives: false });
      if (bound) await this.subagents.cut(records, bound);
      const reply = describeStopped(activity, killed.length, bound !== undefined) ?? 'Nothing was running.';
      return { reply, changed: 'session', changedSessions: bound ? [...killed, bound] : killed, hook: 'command:stop' };
    };
  }

  async reset(call: Call, model?: string): Promise<Effect> {
    const { sessionKey, args: text } = call;
    const hook = call.command.name === 'new' ? 'command:new' : 'command:reset';
    const activity = await this.activities.of(call);
    return async (records) => {
      const { sessionControls } = records;
      const killed = await this.subagents.killBelow(records, [sessionKey]);
      const changes = { changed: 'session', changedSessions: killed } as const;
      await sessionControls.cut(sessionKey, activity.nowUs, { archives: true });
      if (model) await sessionControls.override(sessionKey, { model });
      if (text) return { turn: { text }, ...changes, hook };
      const sentences = [
        describeStopped(activity, killed.length),
        `Started a new conversation${model ? ` with ${model}` : ''}.`,
      ];
      return { reply: sentences.filter(Boolean).join(' '), ...changes, hook };
    };
  }

  startNew(call: Call): Promise<Effect> {
    const [first, rest] = splitFirstWord(call.args);
    const choice = chooseModel(first, call);
    if (!choice.model && !choice.isKnown) return this.reset(call);
    if (call.role === 'admitted') throw new UserError('You may not choose the model. Send /new without it.');
    if (!choice.model) throw new UserError(choice.problem);
    return this.reset({ ...call, args: rest }, choice.model.ref);
  }
}

function describeStopped(
  { runAgeMs, waiting, unsent }: Activity,
  subagents: number,
  hadBoundRun = false,
): string | undefined {
  const stopped = [
    ...(runAgeMs === undefined ? [] : ['the run']),
    ...(hadBoundRun ? ["the bound session's run"] : []),
    ...(subagents > 0 ? [`${subagents} ${subagents === 1 ? 'subagent' : 'subagents'}`] : []),
    ...(waiting > 0 ? [`${waiting} waiting ${waiting === 1 ? 'message' : 'messages'}`] : []),
    ...(unsent > 0 ? [`${unsent} unsent ${unsent === 1 ? 'reply' : 'replies'}`] : []),
  ];
  return stopped.length > 0 ? `Stopped ${new Intl.ListFormat('en-GB').format(stopped)}.` : undefined;
}
