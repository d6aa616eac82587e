import { Injectable } from '@nestjs/common';
import type { Route, SendOutcome } from '@turnlane/contracts';
import { Lanes, Pacer, type Step } from '@turnlane/lanes';
import { type Pace, paceOf } from '@turnlane/rules';
import type { Account } from '@turnlane/runtime';
import { z } from 'zod';
import type { OutboundLane } from './outbound-lane.js';

// These are notes on the lane and not on an entry: they hold for whatever is sent next, even after a cancellation.
const REFUSED_UNTIL = 'refusedUntil';
const BOOKED_FOR = 'bookedFor';
const time = z.number();

export function paceFor({ settings, channel }: Account, { chatType }: Route): Pace | undefined {
  return paceOf(settings.rateLimit, channel.capabilities.rateLimit, chatType);
}

/** The end of the wait that the platform asked for, while it lasts. */
export function refusedUntil(lane: OutboundLane): number | undefined {
  const until = lane.note(REFUSED_UNTIL, time) ?? 0;
  return until > lane.now() ? until : undefined;
}

export function refusalNote(lane: OutboundLane, outcome: SendOutcome): Record<string, number> {
  return outcome.kind === 'retry' && outcome.afterMs
    ? { [REFUSED_UNTIL]: lane.now() + Math.ceil(outcome.afterMs) }
    : {};
}

/** For a lane with nothing to send. It stays open until the platform's wait is over. */
export function afterWaits(lane: OutboundLane): Step {
  const waitUntil = refusedUntil(lane);
  return waitUntil ? { waitUntil } : { notes: { [REFUSED_UNTIL]: undefined, [BOOKED_FOR]: undefined } };
}

/** Says when a conversation may next be written to. */
@Injectable()
export class Pacing {
  readonly #pacer: Pacer;

  constructor(lanes: Lanes) {
    this.#pacer = new Pacer(lanes);
  }

  /** The wait to take first, or undefined if the caller may make one request now. */
  async wait(lane: OutboundLane, account: Account, route: Route): Promise<Step | undefined> {
    const waitUntil = refusedUntil(lane);
    if (waitUntil) return { waitUntil };

    const bookedFor = lane.note(BOOKED_FOR, time);
    if (bookedFor) {
      if (bookedFor > lane.now()) return { waitUntil: bookedFor };
      await lane.save({ notes: { [BOOKED_FOR]: undefined } });
      return undefined;
    }

    const pace = paceFor(account, route);
    if (!pace) return undefined;
    // A chat's threads have a lane each, but the platform counts them together.
    const { waitMs, isBooked } = await this.#pacer.book(
      { name: accountName(route), rate: pace.account },
      { name: route.conversationId, rate: pace.chat },
    );
    if (waitMs === 0) return undefined;
    const at = lane.now() + waitMs;
    return { waitUntil: at, notes: isBooked ? { [BOOKED_FOR]: at } : {} };
  }

  /** A wait that the platform names in one thread of a chat binds the others too. */
  holdChat(route: Route, ms: number): Promise<void> {
    return this.#pacer.hold(accountName(route), route.conversationId, ms);
  }
}

function accountName({ channel, accountId }: Route): string {
  return `${channel}:${accountId}`;
}
