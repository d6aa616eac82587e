import { z } from 'zod';
import { capabilities } from './capabilities.js';
import type { Mark } from './cursor.js';
import { type Member, memberSchema } from './dispatch-schema.js';
import { path, type RestApi } from './rest-api.js';
import { compareIds, firstIdAt, laterId, snowflakeSchema } from './snowflake.js';

const PAGE_SIZE = 100;

const pageSchema = z.array(z.looseObject({ id: snowflakeSchema, author: z.looseObject({ id: snowflakeSchema }) }));

/** The messages of a channel that follow its mark, oldest first, in pages and as the gateway would have sent them. */
export async function* missedMessages(
  api: RestApi,
  { channelId, guildId, messageId }: Mark,
  signal: AbortSignal,
): AsyncGenerator<object[]> {
  // A fetched message lacks its sender's roles, which may decide who answers it.
  const members = new Map<string, Member | undefined>();
  let after = laterId(messageId, firstIdAt(Date.now() - capabilities.redeliveryWindowMs));
  for (;;) {
    const query = `?after=${after}&limit=${PAGE_SIZE}`;
    const page = (await api.find(path`/channels/${channelId}/messages` + query, pageSchema, signal)) ?? [];
    if (page.length === 0) return;
    page.sort((one, other) => compareIds(one.id, other.id));

    for (const { author } of page) {
      if (!guildId || members.has(author.id)) continue;
      members.set(author.id, await api.find(path`/guilds/${guildId}/members/${author.id}`, memberSchema, signal));
    }
    yield page.map((message) => ({ ...message, guild_id: guildId, member: members.get(message.author.id) }));
    if (page.length < PAGE_SIZE) return;
    after = page.at(-1)!.id;
  }
}
