import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { Turn } from '@turnlane/contracts';
import { type HeldLane, pause, type Step } from '@turnlane/lanes';
import { LiveSettings } from '@turnlane/runtime';
import { Children } from '@turnlane/store';
import { SessionChanges } from '../core/session-changes.js';
import type { Launch } from './harness-process.js';
import { HarnessSession } from './harness-session.js';

const IDLE_MS = 30 * 60_000;
/** How soon a waiting host notices that its process is stopping. It asks no store. */
const GLANCE_MS = 200;

/**
 * A harness lives exactly as long as this runner holds its session's lane. The lane is kept between turns, so each
 * turn and control comes to the harness from any replica, and no two runners host one session.
 */
@Injectable()
export class HarnessHosts {
  readonly #sessions = new Map<HeldLane<Turn>, HarnessSession>();

  constructor(
    private readonly settings: LiveSettings,
    private readonly children: Children,
    private readonly changes: SessionChanges,
  ) {}

  /** Takes steps for as long as there is a harness to keep. */
  async hosting(lane: HeldLane<Turn>, takeStep: () => Promise<Step>): Promise<Step> {
    try {
      for (;;) {
        const step = await takeStep();
        if (!this.#sessions.has(lane)) return step;
        if (!(await this.#waitForTurn(lane, step))) return {};
      }
    } finally {
      await this.#close(lane);
    }
  }

  /** For a step of `hosting`. A harness that has died, or was launched in another way, is replaced. */
  async sessionOf(lane: HeldLane<Turn>, launch: Launch): Promise<HarnessSession> {
    const hosted = this.#sessions.get(lane);
    const isSame = hosted?.launch.cwd === launch.cwd && isDeepStrictEqual(hosted.launch.harness, launch.harness);
    if (isSame && hosted.process.isAlive) return hosted;
    await this.#close(lane);
    const session = new HarnessSession(await import('@agentclientprotocol/sdk'), launch);
    this.#sessions.set(lane, session);
    return session;
  }

  /** Stores the step. Resolves to false once the harness is no longer worth keeping. */
  #waitForTurn(lane: HeldLane<Turn>, step: Step): Promise<boolean> {
    const idleAt = lane.now() + IDLE_MS;
    let nudged = new AbortController();
    const wait = async (): Promise<boolean> => {
      await lane.save(step);
      let isOpen = await this.#isOpen(lane.key);
      while (isOpen && this.#canHost(lane) && lane.now() < idleAt) {
        if (lane.entries.length > 0 && lane.now() >= (step.waitUntil ?? 0)) return true;
        await pause(GLANCE_MS, nudged.signal);
        if (!nudged.signal.aborted) continue;
        nudged = new AbortController();
        [isOpen] = await Promise.all([this.#isOpen(lane.key), lane.save()]);
      }
      return false;
    };
    return this.changes.listening(lane.key, () => nudged.abort(), wait);
  }

  #canHost(lane: HeldLane<Turn>): boolean {
    const isHeld = !lane.isStopping && !lane.signal.aborted;
    return isHeld && this.settings.current.config.acp.enabled && this.#sessions.get(lane)!.process.isAlive;
  }

  async #isOpen(key: string): Promise<boolean> {
    return (await this.children.find(key))?.state === 'running';
  }

  async #close(lane: HeldLane<Turn>): Promise<void> {
    const session = this.#sessions.get(lane);
    this.#sessions.delete(lane);
    await session?.process.close();
  }
}
