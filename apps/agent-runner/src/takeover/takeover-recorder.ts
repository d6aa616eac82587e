import { addAbortListener } from 'node:events';
import { Injectable } from '@nestjs/common';
import { SESSION, type Turn, type TurnSource, type UserMessage } from '@turnlane/contracts';
import { type HeldLane, LaneClient, type Step } from '@turnlane/lanes';
import {
  activationOf,
  describeTurn,
  handBackTurn,
  isOperatorsBusiness,
  isTakenOver,
  mentionsAgent,
  namesSession,
  OPERATOR_NAME,
  operatorLine,
  traitsOf,
} from '@turnlane/rules';
import { LiveSettings, SessionInbox } from '@turnlane/runtime';
import { Sessions } from '@turnlane/store';
import { z } from 'zod';
import { sendUngated } from '../output/ungated-reply.js';
import { channelLabelOf } from '../prompt/channel-label.js';
import { TurnMessages } from '../prompt/turn-messages.js';
import { contextOf } from '../core/run-context.js';
import { heardIn, sourceOf } from '../core/run-record.js';
import { InterceptsSessions, type SessionInterceptor } from '../core/seams.js';
import type { QueuedEntry, SessionQueue } from '../core/session-queue.js';
import type { Transcript } from '../core/transcript.js';
import { Watch } from '../core/watch.js';

/** A note on the lane: the turn to run on hand-back. It keeps the lane open, so the end needs nobody to announce it. */
const UNANSWERED = 'unanswered';
const unansweredSchema = z.object({ id: z.string(), appendedAtUs: z.number(), turn: SESSION.schema });
/** A hand-back wakes the lane. This covers one that came just as the lane was being let go. */
const LOOK_EVERY_MS = 2000;

/** What a runner does while an operator has the conversation: it keeps the transcript, and starts no run. */
@Injectable()
@InterceptsSessions()
export class TakeoverRecorder implements SessionInterceptor {
  constructor(
    private readonly settings: LiveSettings,
    private readonly sessions: Sessions,
    private readonly client: LaneClient,
    private readonly inbox: SessionInbox,
    private readonly turnMessages: TurnMessages,
  ) {}

  /** Stores the turns that fall to an operator, and sends the operator's own. Undefined if there are none. */
  async beforeRun(queue: SessionQueue, transcript: Transcript): Promise<Step | undefined> {
    const { lane, session } = queue;
    if (session.takenOverUntilUs === undefined) return undefined;
    const all = queue.all();
    const turns = all.filter(({ turn, entry }) => isOperatorsBusiness(turn, entry.appendedAtUs, session));
    if (turns.length === 0) {
      // The run that is coming reads the whole exchange, so another would answer twice.
      const isCovered = lane.note(UNANSWERED, unansweredSchema) && all.some(({ turn }) => this.#asks(turn, queue));
      return isCovered ? { notes: { [UNANSWERED]: undefined } } : undefined;
    }

    const entries = turns.map(({ entry }) => entry);
    await lane.process(entries, async () => {
      // First, so that an operator's words do not wait for a transcription.
      for (const { entry, turn } of turns.filter(isOperatorReply))
        await sendUngated(this.client, lane, { id: entry.id, to: turn.message, text: turn.message.text });
      await this.#store(turns, queue, transcript);
      await queue.record(
        turns.filter((queued) => !isOperatorReply(queued)),
        'taken_over',
      );
    });

    const last = turns.findLast((queued) => isOperatorReply(queued) || this.#asks(queued.turn, queue));
    if (!last) return { done: entries };
    const { id, appendedAtUs } = last.entry;
    const unanswered = isOperatorReply(last) ? undefined : { id, appendedAtUs, turn: handBackTurn(last.turn) };
    return { done: entries, notes: { [UNANSWERED]: unanswered } };
  }

  /** For a lane with no turns: has the agent answer once the takeover is over. Undefined if nothing is unanswered. */
  async whenEmpty(lane: HeldLane<Turn>): Promise<Step | undefined> {
    const unanswered = lane.note(UNANSWERED, unansweredSchema);
    const session = unanswered && (await this.sessions.find(lane.key));
    if (!session || unanswered.appendedAtUs <= session.cutAtUs) return undefined;
    if (isTakenOver(session, lane.now() * 1000)) return { waitUntil: lane.now() + LOOK_EVERY_MS };
    await this.inbox.add(lane.key, { id: `${unanswered.id}:back`, payload: unanswered.turn }, lane);
    return { notes: { [UNANSWERED]: undefined } };
  }

  /** Whether the agent would have answered this, had it not been for the takeover. */
  #asks(turn: Turn, { session }: SessionQueue): boolean {
    const { agentId, message } = turn;
    const { isFromPerson, isAwaited, output } = traitsOf(turn);
    if (!isFromPerson) return isAwaited && output === 'chat';
    if (message.chatType === 'direct') return !namesSession(message);
    const settings = this.settings.current;
    const account = settings.account(message.channel, message.accountId);
    if (account && activationOf(message, account, session.overrides) === 'always') return true;
    return mentionsAgent(message, settings.agent(agentId) ?? settings.defaultAgent);
  }

  async #store(turns: readonly QueuedEntry[], queue: SessionQueue, transcript: Transcript): Promise<void> {
    // By the run that was stopped, or by this very step before a crash.
    const stored = new Set(transcript.lastRun().flatMap(({ consumed }) => consumed));
    const fresh = turns.filter(({ entry, turn }) => !stored.has(entry.id) && traitsOf(turn).inTakeover !== 'dropped');
    if (fresh.length === 0) return;
    const step = {
      runId: `takeover:${fresh[0]!.entry.id}`,
      consumed: turns.map(({ entry }) => entry.id),
      sources: fresh.map(authorOf),
      messages: await Promise.all(fresh.map((queued) => this.#read(queued, queue, transcript))),
    };
    await transcript.commit(step, { heard: heardIn(fresh) });
  }

  /** Attachments that were meant for the agent are put into words now, for the operator and for the hand-back. */
  async #read(queued: QueuedEntry, queue: SessionQueue, transcript: Transcript): Promise<UserMessage> {
    const { turn } = queued;
    if (turn.message.attachments.length === 0 || !this.#asks(turn, queue))
      return { role: 'user', text: this.#describe(turn) };
    const { signal } = queue.lane;
    const request = { turns: [queued], queue, transcript, settings: this.settings.current, watch: new Watch() };
    const context = contextOf(request);
    const onLost = addAbortListener(signal, () => context.abort.abort(signal.reason));
    const [message] = await this.turnMessages.following(context, [queued]).finally(() => onLost[Symbol.dispose]());
    return message!;
  }

  #describe(turn: Turn): string {
    const { agentId, message } = turn;
    const { isFromPerson, inTakeover } = traitsOf(turn);
    if (!isFromPerson) return inTakeover === 'sent' ? operatorLine(message.text) : message.text;
    const agent = this.settings.current.agent(agentId) ?? this.settings.current.defaultAgent;
    return describeTurn(turn, { agent, channelLabel: channelLabelOf(message.channel) });
  }
}

function isOperatorReply({ turn }: QueuedEntry): boolean {
  return traitsOf(turn).inTakeover === 'sent';
}

function authorOf(queued: QueuedEntry): TurnSource {
  return isOperatorReply(queued) ? { ...sourceOf(queued), sender: OPERATOR_NAME, isOperator: true } : sourceOf(queued);
}
