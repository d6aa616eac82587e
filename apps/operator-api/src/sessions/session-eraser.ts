import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { SESSION } from '@turnlane/contracts';
import { Lanes, peek } from '@turnlane/lanes';
import { MediaLibrary, Signals } from '@turnlane/runtime';
import { Erasure } from '@turnlane/store';
import { SessionFamily } from '../subagents/session-family.js';

const POLL_MS = 100;
/** A dead runner's lane is taken over within this. */
const MAX_WAIT_MS = 5000;
/** For the dispatchers to drop the session's replies, and to record those that they had sent. */
const SETTLE_MS = 750;

@Injectable()
export class SessionEraser {
  constructor(
    private readonly erasure: Erasure,
    private readonly family: SessionFamily,
    private readonly lanes: Lanes,
    private readonly media: MediaLibrary,
    private readonly signals: Signals,
  ) {}

  /** Erases a session with its subagents and ACP sessions, and resolves to how many steps are gone. */
  async erase(key: string): Promise<number> {
    const cuts = new Map<string, number>();
    let steps = 0;
    for await (const member of this.family.childrenFirst(key)) {
      const { nowUs } = await this.lanes.extent(SESSION, member);
      steps += await this.erasure.erase(member, nowUs);
      await this.signals.send('session-changed', member);
      cuts.set(member, nowUs);
    }

    // The services record a decision for each turn and reply that the erasure stops, and those must go too.
    await Promise.all([...cuts].map(([member, cutAtUs]) => this.#untilStopped(member, cutAtUs)));
    await sleep(SETTLE_MS);
    for (const member of cuts.keys()) await this.erasure.eraseRecords(member);
    await this.media.deleteExpired();
    return steps;
  }

  async #untilStopped(key: string, cutAtUs: number): Promise<void> {
    for (let waitedMs = 0; waitedMs < MAX_WAIT_MS; waitedMs += POLL_MS) {
      const { entries } = await peek(this.lanes, SESSION, key, 1);
      if (entries.every(({ appendedAtUs }) => appendedAtUs > cutAtUs)) return;
      await sleep(POLL_MS);
    }
  }
}
