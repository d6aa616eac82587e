import { z } from 'zod';
import { flag, ids, mapOf, marked } from './fields.js';

/** What is set for a group, or for a channel or a topic within one. Unset follows the next wider entry. */
export interface GroupSettings {
  readonly enabled?: boolean;
  readonly requireMention?: boolean;
  readonly users?: string[];
  readonly channels?: Record<string, GroupSettings>;
  readonly topics?: Record<string, GroupSettings>;
}

const keys = z.object({
  enabled: flag.optional().describe('False turns its messages away, under any `groupPolicy`.'),
  allow: flag.optional().describe('Older spelling of `enabled`.'),
  requireMention: flag.optional().describe('Answer only when mentioned. Unset follows the entry `"*"`, else true.'),
  users: ids.optional().describe('`groupAllowFrom` for this group.'),
  allowFrom: ids.optional().describe('Another spelling of `users`.'),
});

function foldSpellings({ allow, allowFrom, ...rest }: z.output<typeof keys>): GroupSettings {
  return { ...(allow !== undefined && { enabled: allow }), ...(allowFrom && { users: allowFrom }), ...rest };
}

const parts = marked(mapOf(keys.transform(foldSpellings)), { repeats: true }).optional();

export const group = keys
  .extend({
    channels: parts.describe("A Discord server's channels by id, each with the keys above. No other is admitted."),
    topics: parts.describe("A Telegram forum's topics by id, each with the keys above."),
  })
  .transform(foldSpellings);

/** Each entry of `groups` with its id, and each entry within one. */
export function everyGroup(groups: Record<string, GroupSettings> = {}): [id: string, entry: GroupSettings][] {
  return Object.entries(groups).flatMap(([id, entry]) => [
    [id, entry],
    ...everyGroup(entry.channels),
    ...everyGroup(entry.topics),
  ]);
}
