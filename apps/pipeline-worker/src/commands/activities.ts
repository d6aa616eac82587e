import { Injectable } from '@nestjs/common';
import { conversationKey, OUTBOUND, SESSION, type SessionState } from '@turnlane/contracts';
import { Lanes, peek } from '@turnlane/lanes';
import { Store } from '@turnlane/store';
import type { Admitted } from '../inbound/admitted.js';

/** Entries read from a lane. A longer one is a flood, of which a rough count will do. */
const LOOK_AHEAD = 100;

/** What a session is doing, on whichever replicas. */
export interface Activity {
  readonly session: SessionState | undefined;
  /** Set while a run is under way. */
  readonly runAgeMs: number | undefined;
  readonly waiting: number;
  /** Replies that are written but not, or not wholly, sent. */
  readonly unsent: number;
  /** The time to cut at, so as to stop all of this and nothing later. */
  readonly nowUs: number;
}

@Injectable()
export class Activities {
  constructor(
    private readonly lanes: Lanes,
    private readonly store: Store,
  ) {}

  async of(admitted: Admitted): Promise<Activity> {
    const session = await this.store.sessions.find(admitted.sessionKey);
    const { cutAtUs = 0, lastRunEndedAt = 0 } = session ?? {};
    // In the order in which work moves, so that none slips between the two looks.
    const { entries, beyond, isHeld, nowUs } = await peek(this.lanes, SESSION, admitted.sessionKey, LOOK_AHEAD);
    const unsent = await this.#countUnsent(admitted, cutAtUs);

    // A replay of the bare word `stop` may find itself there, as the turn that it first became.
    const turns = entries.filter(({ id, appendedAtUs }) => appendedAtUs > cutAtUs && id !== admitted.id);
    const running = isHeld ? turns[0] : undefined;
    const waiting = turns.length + beyond - (running ? 1 : 0);
    const runAgeMs = running && nowUs / 1000 - Math.max(running.appendedAtUs / 1000, lastRunEndedAt);
    return { session, runAgeMs, waiting, unsent, nowUs };
  }

  /** Whether `/stop` would find anything to stop. */
  async hasWork(admitted: Admitted): Promise<boolean> {
    // Subagents first: one that ends meanwhile leaves its result on the session's lane.
    if ((await this.store.children.running('subagent', admitted.sessionKey)).length > 0) return true;
    const { runAgeMs, waiting, unsent } = await this.of(admitted);
    return runAgeMs !== undefined || waiting + unsent > 0 || (await this.busyBoundSession(admitted)) !== undefined;
  }

  /** The session that has an owner's messages from here in hand. A subagent's task ends only by a kill. */
  async busyBoundSession({ isOwner, message }: Admitted): Promise<string | undefined> {
    const binding = isOwner ? await this.store.focusBindings.find(conversationKey(message)) : undefined;
    const child = binding && (await this.store.children.find(binding.sessionKey));
    if (!child || (child.kind === 'subagent' && child.state === 'running')) return undefined;
    return (await this.lanes.extent(SESSION, child.key)).length > 0 ? child.key : undefined;
  }

  /** A session can span conversations. This looks in the one that asks and in the one that it last heard from. */
  async #countUnsent({ message, sessionKey }: Admitted, cutAtUs: number): Promise<number> {
    const lastRoute = await this.store.sessionControls.lastRoute(sessionKey);
    const keys = new Set([message, lastRoute ?? message].map(conversationKey));
    const glimpses = await Promise.all([...keys].map((key) => peek(this.lanes, OUTBOUND, key, LOOK_AHEAD)));
    const runs = glimpses
      .flatMap(({ entries }) => entries)
      .flatMap(({ payload }) =>
        payload.kind === 'reply' && payload.run?.sessionKey === sessionKey ? payload.run : [],
      );
    return new Set(runs.map(({ turnAtUs }) => turnAtUs).filter((turnAtUs) => turnAtUs > cutAtUs)).size;
  }
}
