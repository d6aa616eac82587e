import { Injectable } from '@nestjs/common';
import type { SessionState } from '@turnlane/contracts';
import { Feeds, Lanes } from '@turnlane/lanes';

/** A watcher asks again well within this, for as long as it watches. */
export const WATCH_LASTS_MS = 5000;
const LIFETIME_MS = 2 * 60_000;

export type DraftDelta = { readonly kind: 'text' | 'reasoning'; readonly text: string } | { readonly kind: 'restart' };

/** Names the step that is being written. A runner that takes over has another epoch, and so starts afresh. */
export function draftNameOf({ id, epoch, length }: Pick<SessionState, 'id' | 'epoch' | 'length'>): string {
  return `draft:${id}:${epoch}:${length}`;
}

/** What a model has streamed of a step that is not stored yet, for whoever watches its session on any replica. */
@Injectable()
export class DraftFeeds extends Feeds<readonly DraftDelta[]> {
  constructor(lanes: Lanes) {
    super(lanes, { lifetimeMs: LIFETIME_MS });
  }
}
