import { randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { SpanKind } from '@opentelemetry/api';
import {
  type AccountSettings,
  type ChannelEvent,
  INBOUND,
  type InboundMessage,
  OutageError,
  type Receipt,
} from '@turnlane/contracts';
import { inSpan, LaneClient, LaneFullError, Lanes, memoryShare } from '@turnlane/lanes';
import { maxWaitingAhead, tooLong, TOO_MANY_WAITING } from '@turnlane/rules';
import { ChannelActivity } from '../channels/channel-activity.js';
import { BackgroundTasks } from '../process/background-tasks.js';
import { DecisionLog, subjectOf } from '../observability/decision-log.js';
import { Logger } from '../observability/logger.js';
import { laneKeyOf, toReceipt } from './receipt.js';

/** Draining needs room too, so new work stops well before Redis is full. */
const MAX_MEMORY_SHARE = 0.8;
const APPEND_TIMEOUT_MS = 5000;

/** The one way in. What it has accepted is durable, and only that may be acknowledged. */
@Injectable()
export class Intake implements OnApplicationBootstrap {
  #isFull = false;

  constructor(
    private readonly client: LaneClient,
    private readonly lanes: Lanes,
    private readonly decisions: DecisionLog,
    private readonly activity: ChannelActivity,
    private readonly backgroundTasks: BackgroundTasks,
    private readonly log: Logger,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    await this.#checkMemory();
    // A failed check means an outage, which `accept` sees for itself.
    this.backgroundTasks.every(
      this.lanes.timing.tickMs,
      () => this.#checkMemory(),
      () => {},
    );
  }

  /**
   * Resolves to why any of the events were over a limit. That is recorded, so they may be acknowledged like the rest.
   * @throws OutageError promptly if the events cannot be stored now, so that the platform keeps them.
   */
  async accept(account: AccountSettings, events: readonly ChannelEvent[]): Promise<string[]> {
    if (this.#isFull || this.lanes.redis.status !== 'ready')
      throw new OutageError('Redis', this.#isFull ? 'nearly full' : 'not connected');

    // An append that lands after its time-out makes the platform's retry a duplicate, which is dropped.
    const { promise: timedOut, reject } = Promise.withResolvers<never>();
    const timer = setTimeout(() => reject(new OutageError('Redis', 'no answer')), APPEND_TIMEOUT_MS);
    try {
      const refusals = await Promise.race([Promise.all(events.map((event) => this.#take(account, event))), timedOut]);
      return refusals.filter((refusal) => refusal !== undefined);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Records that something from this account was over a limit. */
  setAside(about: Partial<InboundMessage>, detail: string): Promise<void> {
    return this.decisions.record(subjectOf(randomUUID(), about), 'over_limit', detail);
  }

  async #take(account: AccountSettings, event: ChannelEvent): Promise<string | undefined> {
    const receipt = toReceipt(account, event, Date.now());
    const refusal = tooLong(receipt) ?? (await this.#append(account, receipt).then(() => undefined, whyFull));
    if (refusal !== undefined) await this.setAside(receipt.kind === 'message' ? receipt.message : receipt, refusal);
    return refusal;
  }

  #append(account: AccountSettings, receipt: Receipt): Promise<unknown> {
    // A fresh id each time is what later tells a redelivery from a replay of this very entry.
    const entry = { id: randomUUID(), payload: receipt, maxLaneLength: maxWaitingAhead(receipt) };
    if (receipt.kind === 'message') this.activity.received(receipt.message);
    const attributes = {
      'messaging.system': account.channel,
      'messaging.operation.type': 'receive',
      'messaging.operation.name': 'receive',
      'messaging.message.id': receipt.kind === 'message' ? receipt.message.messageId : undefined,
      'messaging.message.conversation_id': receipt.kind === 'message' ? receipt.message.conversationId : undefined,
    };
    return inSpan(`receive ${account.channel}`, { kind: SpanKind.PRODUCER, root: true, attributes }, () =>
      this.client.append(INBOUND, laneKeyOf(entry.payload), entry),
    );
  }

  async #checkMemory(): Promise<void> {
    const isFull = (await memoryShare(this.lanes.redis)) >= MAX_MEMORY_SHARE;
    if (isFull !== this.#isFull)
      this.log.warn({}, isFull ? 'Redis is nearly full, so new messages are refused' : 'Redis has room again');
    this.#isFull = isFull;
  }
}

function whyFull(error: unknown): string {
  if (error instanceof LaneFullError) return TOO_MANY_WAITING;
  throw error;
}
