import { Injectable } from '@nestjs/common';
import type { SessionState, TranscriptStep } from '@turnlane/contracts';
import { type Commit, Sessions } from '@turnlane/store';
import { LRUCache } from 'lru-cache';
import { Transcript } from './transcript.js';

/** In characters, roughly. */
const CACHE_SIZE = 64 * 1024 * 1024;
const STEP_OVERHEAD = 600;

interface Known {
  /** The number of the first of these steps. */
  readonly first: number;
  readonly steps: readonly TranscriptStep[];
  readonly size: number;
}

/** Opens sessions. Stored steps never change, so a turn reads only those that this replica has not seen. */
@Injectable()
export class Transcripts {
  readonly #cache = new LRUCache<string, Known>({ maxSize: CACHE_SIZE, sizeCalculation: ({ size }) => size });

  constructor(private readonly sessions: Sessions) {}

  async open(sessionKey: string): Promise<Transcript> {
    const session = await this.sessions.open(sessionKey);
    const known = this.#knownOf(session);
    const first = session.contextStart + known.length;
    if (first === session.length) return new Transcript(session, [...known], (commit) => this.#commit(commit));

    const unseen = await this.sessions.steps({ session, first });
    this.#remember(session, first, unseen);
    return new Transcript(session, [...known, ...unseen], (commit) => this.#commit(commit));
  }

  async #commit(commit: Commit): Promise<boolean> {
    const isStored = await this.sessions.commit(commit);
    if (isStored) this.#remember(commit.session, commit.session.length, [commit.step]);
    return isStored;
  }

  #knownOf({ id, contextStart, length }: SessionState): readonly TranscriptStep[] {
    const known = this.#cache.get(id);
    return known?.first === contextStart && known.first + known.steps.length <= length ? known.steps : [];
  }

  /** Adds steps that begin at number `from`, if they start the context or follow on from those that are known. */
  #remember({ id, contextStart }: SessionState, from: number, added: readonly TranscriptStep[]): void {
    const known = from === contextStart ? { first: from, steps: [], size: 1 } : this.#cache.get(id);
    if (known?.first !== contextStart || known.first + known.steps.length !== from) return;
    const size = added.reduce((sum, step) => sum + sizeOf(step), known.size);
    this.#cache.set(id, { first: contextStart, steps: known.steps.concat(added), size });
  }
}

function sizeOf({ messages }: TranscriptStep): number {
  return messages.reduce((sum, { text }) => sum + text.length, STEP_OVERHEAD);
}
