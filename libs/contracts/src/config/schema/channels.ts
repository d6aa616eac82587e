import { z } from 'zod';
import { BUILT_IN_SCHEMAS, type ChannelName } from '../channels/built-in.js';
import type { ChannelSchema } from '../channels/channel-schema.js';
import { nativeCommands } from './commands.js';
import {
  amount,
  count,
  decimal,
  flag,
  ids,
  mapOf,
  marked,
  overridesOf,
  positive,
  secret,
  section,
  slug,
  text,
  url,
} from './fields.js';
import { group } from './groups.js';
import { coalesceShape } from './replies.js';

const chunkMode = z.enum(['length', 'newline']);
const dmPolicy = z.enum(['pairing', 'allowlist', 'open', 'disabled']);
const previewMode = z.enum(['off', 'partial', 'block', 'progress']);
const replyToMode = z.enum(['off', 'first', 'all', 'batched']);
const coalesce = z.object(overridesOf(coalesceShape));

const rate = z.object({
  messages: positive.describe('Messages allowed in each period.'),
  perSeconds: decimal(0.001).describe('The period.'),
});

const streaming = z.object({
  mode: previewMode.optional().describe('Show a preview that is edited while the reply is written. Unset is `off`.'),
  chunkMode: chunkMode.optional().describe('Newer spelling of `chunkMode`.'),
  block: z
    .object({
      enabled: flag.optional().describe('Newer spelling of `blockStreaming`.'),
      coalesce: coalesce.optional().describe('Newer spelling of `blockStreamingCoalesce`.'),
    })
    .optional(),
});

/** The keys of every channel, and of each of its accounts. */
export const accountShape = {
  enabled: flag.default(true).describe('Whether the account is connected. On `webchat`, whether it takes messages.'),
  apiRoot: url.optional().describe("Address of the platform's API, if not the public one."),
  webhookUrl: url
    .optional()
    .describe('Public address of the webhook, for a platform that must be told it. Unset, Telegram is polled.'),
  webhookSecret: secret
    .optional()
    .describe('Proves that a webhook is genuine, where the platform signs none. There, `webhookUrl` requires it.'),
  dmPolicy: dmPolicy.default('pairing').describe('Who may write directly. `open` needs `"*"` in `allowFrom`.'),
  allowFrom: ids.default([]).describe('Senders admitted to direct chats.'),
  dm: z
    .object({
      enabled: flag.optional().describe('False is `dmPolicy: "disabled"`.'),
      policy: dmPolicy.optional().describe('Older spelling of `dmPolicy`.'),
      allowFrom: ids.optional().describe('Older spelling of `allowFrom`.'),
    })
    .optional(),
  groupPolicy: z.enum(['allowlist', 'open', 'disabled']).default('allowlist').describe('Which groups are admitted.'),
  groupAllowFrom: ids.optional().describe('Senders admitted in listed groups. Unset is all.'),
  groups: mapOf(group).default({}).describe('Listed groups by id, or `"*"` for all.'),
  guilds: marked(mapOf(group), { repeats: true }).optional().describe("Discord's spelling of `groups`."),
  channels: marked(mapOf(group), { repeats: true }).optional().describe("Slack's spelling of `groups`."),
  allowBots: flag.default(false).describe('Answer other bots.'),
  maxBotTurns: count.default(10).describe('Turns in a row that bots may start.'),
  historyLimit: count.optional().describe('Overrides `messages.groupChat.historyLimit`.'),
  responsePrefix: text.optional().describe('Overrides `messages.responsePrefix`.'),
  commands: section({ native: nativeCommands.optional().describe('Overrides `commands.native`.') }),
  textChunkLimit: positive.default(4000).describe("Longest message. The platform's own limit applies if it is lower."),
  chunkMode: chunkMode.default('length').describe('Split only at the limit, or at paragraphs too.'),
  chunkNewlinePacking: flag.default(true).describe('With `newline`, put several paragraphs in a message.'),
  blockStreaming: flag.optional().describe("Turns block streaming on or off, whatever the agent's default."),
  blockStreamingCoalesce: coalesce.optional().describe("Overrides the agent's `blockStreamingCoalesce`."),
  streaming: z
    .union([previewMode.transform((mode): z.output<typeof streaming> => ({ mode })), streaming])
    .optional()
    .describe('As a string, the older spelling of `streaming.mode`.'),
  replyToMode: replyToMode.default('off').describe('Which messages of a reply quote the message that caused it.'),
  replyToModeByChatType: section({
    direct: replyToMode.optional().describe('`replyToMode` in direct chats.'),
    group: replyToMode.optional().describe('`replyToMode` in groups.'),
    channel: replyToMode.optional().describe('`replyToMode` in channels.'),
  }),
  markdown: section({
    tables: z
      .enum(['code', 'bullets', 'off'])
      .default('code')
      .describe('How tables are shown. On WhatsApp and Signal the default is `bullets`.'),
  }),
  mediaMaxMb: amount.default(20).describe('Largest attachment.'),
  retry: section({
    attempts: positive.default(3).describe('Tries of a send that is refused for now.'),
    minDelayMs: count.default(400).describe('First wait, doubled each time. On Discord the default is 500.'),
    maxDelayMs: count.default(30_000).describe('Longest wait.'),
    jitter: decimal(0, 1).default(0.1).describe('Share of each wait that is random.'),
  }),
  rateLimit: z
    .union([
      z.literal(false),
      z.object({
        account: rate.optional().describe('Pace of the whole account.'),
        direct: marked(rate, { repeats: true }).optional().describe('Pace of one direct chat, in the same form.'),
        group: marked(rate, { repeats: true }).optional().describe('Pace of one group, in the same form.'),
      }),
    ])
    .optional()
    .describe("Pace of sending. Unset is the platform's published limits; `false` is none."),
};

const accountOverrides = overridesOf(accountShape);
const accountSchema = z.object(accountOverrides);

/** What a channel, or one of its accounts, sets for itself. */
export type AccountLayer = z.output<typeof accountSchema>;
export type ChannelConfig = AccountLayer & { accounts?: Record<string, AccountLayer> };

export function channel({ keys }: ChannelSchema): z.ZodOptional<z.ZodType<ChannelConfig>> {
  const account = accountSchema.extend(keys);
  const accounts = marked(z.record(slug, account).optional(), { override: true });
  return (account.extend({ accounts }) as z.ZodType<ChannelConfig>).optional();
}

export const channels = section(
  Object.fromEntries([...BUILT_IN_SCHEMAS].map(([id, schema]) => [id, channel(schema)])) as Record<
    ChannelName,
    ReturnType<typeof channel>
  >,
);
