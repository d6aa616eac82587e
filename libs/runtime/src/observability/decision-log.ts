import { Injectable } from '@nestjs/common';
import type { Decision, InboundMessage, Reason } from '@turnlane/contracts';
import { currentTraceId } from '@turnlane/lanes';
import { Decisions } from '@turnlane/store';
import { Logger } from './logger.js';
import { measure } from '../metrics/measure.js';

const MAX_DETAIL_LENGTH = 1000;
const FAULTS = new Set<Reason>([
  'malformed',
  'run_failed',
  'delivery_failed',
  'delivery_uncertain',
  'undelivered',
  'set_aside',
]);

export type Subject = Omit<Decision, 'reason' | 'detail' | 'traceId'>;

/** What a decision is about. */
export function subjectOf(entryId: string, message: Partial<InboundMessage>, sessionKey?: string): Subject {
  const { channel, accountId, conversationId, messageId, senderId, receivedAt: received } = message;
  return { entryId, channel, accountId, conversationId, messageId, senderId, sessionKey, times: { received } };
}

/** Says why a message or a reply was held, merged or dropped: in the log, and in Postgres. */
@Injectable()
export class DecisionLog {
  constructor(
    private readonly decisions: Decisions,
    private readonly log: Logger,
  ) {}

  /** Await it before the entry leaves its lane, or a crash could drop a message without a word. */
  async record({ times, ...subject }: Subject, reason: Reason, detail?: string): Promise<void> {
    const decision = { ...subject, reason, detail: detail && this.log.mask(detail).slice(0, MAX_DETAIL_LENGTH) };
    await this.decisions.record({ ...decision, times, traceId: currentTraceId() });
    measure({ kind: 'decision', reason });
    this.log[FAULTS.has(reason) ? 'warn' : 'info'](decision, reason);
  }
}
