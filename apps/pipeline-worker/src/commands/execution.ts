import { Injectable } from '@nestjs/common';
import { conversationKey, OUTBOUND, routeOf, SESSION, TASK, UserError } from '@turnlane/contracts';
import { LaneClient, Lanes, type Source } from '@turnlane/lanes';
import { Hooks, LiveSettings, Logger, Restarts, SessionInbox, Signals } from '@turnlane/runtime';
import { Store } from '@turnlane/store';
import type { Admitted } from '../inbound/admitted.js';
import { type Call, type Effect, type Result, resultSchema, usageError } from './call.js';
import { Handlers } from './handlers.js';

/** Makes a command take effect once, however often its message is handled. */
@Injectable()
export class Execution {
  constructor(
    private readonly handlers: Handlers,
    private readonly store: Store,
    private readonly settings: LiveSettings,
    private readonly client: LaneClient,
    private readonly lanes: Lanes,
    private readonly inbox: SessionInbox,
    private readonly signals: Signals,
    private readonly restarts: Restarts,
    private readonly hooks: Hooks,
    private readonly log: Logger,
  ) {}

  /** Set if this message has had its effect already, on a worker that died before it was done. */
  async earlierResult({ id }: Admitted): Promise<Result | undefined> {
    return resultSchema.optional().parse(await this.store.commandResults.find(id));
  }

  /** Asks the handler, and changes nothing yet. */
  async prepare(call: Call): Promise<Result | Effect> {
    try {
      if (call.args && call.command.syntax === undefined) throw usageError(call);
      const outcome = await this.handlers.of(call.command)(call);
      return typeof outcome === 'string' ? { reply: outcome } : outcome;
    } catch (error) {
      return refusalFor(error);
    }
  }

  commit({ id }: Admitted, effect: Effect): Promise<Result> {
    return this.store
      .transaction((records) => records.commandResults.once(id, () => effect(records)))
      .then((result) => resultSchema.parse(result), refusalFor);
  }

  /** Tells the other replicas, and then the sender. */
  async announce(
    { reply, task, hook, changed, changedSessions = [], handOvers = [], restartAt }: Result,
    { id, message, agentId, sessionKey, isOwner }: Admitted,
    lane: Source,
  ): Promise<void> {
    if (changed === 'session') {
      // The signal is for a run, and the wake-up for turns that are waiting for a time.
      await Promise.all([this.signals.send('session-changed', sessionKey), this.lanes.wake(SESSION, sessionKey)]);
    }
    if (changed === 'answer') await this.signals.send('owner-answered', true);
    for (const key of changedSessions) await this.signals.send('session-changed', key);
    if (changed === 'config') {
      await this.settings.refresh(this.store.database);
      await this.signals.send('config-changed', true);
    }
    if (reply !== undefined) {
      const text = this.log.mask(reply);
      const { messageId: answersMessageId, senderId, receivedAt } = message;
      const journey = { senderId, sessionKey, receivedAt };
      const payload = { kind: 'reply', route: routeOf(message), text, answersMessageId, journey } as const;
      await this.client.append(OUTBOUND, conversationKey(message), { id, payload }, lane);
    }
    if (task) {
      const payload = { work: task, message, agentId, sessionKey, isOwner };
      await this.client.append(TASK, id, { id, payload }, lane);
    }
    for (const handOver of handOvers) await this.inbox.add(handOver.sessionKey, handOver, lane);
    if (hook) await this.hooks.commanded(hook, { id, sessionKey, lane }, message);
    if (restartAt !== undefined) await this.restarts.request(restartAt);
  }
}

function refusalFor(error: unknown): Result {
  if (error instanceof UserError) return { reply: error.message };
  throw error;
}
