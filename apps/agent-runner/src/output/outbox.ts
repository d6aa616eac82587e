import { randomUUID } from 'node:crypto';
import {
  conversationKey,
  type Draft,
  type Outbound,
  OUTBOUND,
  type Reply,
  type ReplyContent,
  type Route,
  routeOf,
} from '@turnlane/contracts';
import type { LaneClient } from '@turnlane/lanes';
import type { RunContext } from '../core/run-context.js';

export type DraftContent = Pick<Draft, 'text' | 'isMarkdown' | 'quote'>;

/** Hands a run's output to the dispatchers. Each append names the session's lane, so a deposed runner's fails. */
export class Outbox {
  readonly #startedAt: number;

  constructor(
    private readonly context: RunContext,
    private readonly client: LaneClient,
  ) {
    this.#startedAt = context.queue.lane.now();
  }

  /** `id` must be the same on any runner that says this, so that the chat gets it once. */
  reply(id: string, content: ReplyContent): Promise<unknown> {
    const { turn, arrivedAt: queuedAt } = this.context.turns.at(-1)!;
    const { messageId: answersMessageId, senderId, receivedAt } = turn.message;
    // A turn that steers a run arrives after its start.
    const startedAt = Math.max(this.#startedAt, queuedAt);
    const journey = { senderId, sessionKey: this.context.queue.lane.key, receivedAt, queuedAt, startedAt };
    return this.#append(id, { kind: 'reply', ...this.#origin(), answersMessageId, journey, ...content });
  }

  /** The same for another conversation. The send policy and cuts of the run's own session apply. */
  sendTo(route: Route, id: string, content: ReplyContent): Promise<unknown> {
    return this.#append(id, { kind: 'reply', ...this.#origin(), route, ...content }, route);
  }

  typing(): void {
    this.#appendPassing({ kind: 'typing', ...this.#origin() });
  }

  draft(draftId: string, content: DraftContent): void {
    this.#appendPassing({ kind: 'draft', ...this.#origin(), draftId, ...content });
  }

  retract(draftIds: string[]): void {
    this.#appendPassing({ kind: 'retraction', draftIds });
  }

  #origin(): Required<Pick<Reply, 'route' | 'run'>> {
    const { queue, turns } = this.context;
    const run = { sessionKey: queue.lane.key, turnAtUs: turns[0]!.entry.appendedAtUs };
    return { route: routeOf(turns.at(-1)!.turn.message), run };
  }

  /** For what is never replayed and may be lost: the next one makes up for it, or what it shows runs out. */
  #appendPassing(payload: Outbound): void {
    this.#append(randomUUID(), payload).catch(() => {});
  }

  #append(id: string, payload: Outbound, to: Route = this.context.turns[0]!.turn.message): Promise<unknown> {
    return this.client.append(OUTBOUND, conversationKey(to), { id, payload }, this.context.queue.lane);
  }
}
