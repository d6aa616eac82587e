import { z } from 'zod';
import { syncWrappedFlag } from './wrapped-flag.js';

/** The longest text that a message may have, in UTF-16 code units. */
export const MAX_TEXT_LENGTH = 200_000;

export const chatTypeSchema = z.enum(['direct', 'group', 'channel']);
export type ChatType = z.infer<typeof chatTypeSchema>;

/** One chat or thread on one channel account: where a message came from, and where its reply goes. */
export const routeSchema = z.object({
  channel: z.string(),
  accountId: z.string(),
  chatType: chatTypeSchema,
  conversationId: z.string(),
  threadId: z.string().optional(),
});
export type Route = z.infer<typeof routeSchema>;

export const attachmentSchema = z.object({
  kind: z.enum(['image', 'audio', 'video', 'document', 'sticker']),
  mimeType: z.string().optional(),
  name: z.string().optional(),
  sizeBytes: z.number().optional(),
  url: z.string().optional(),
  /** What the channel needs in order to download it, such as Telegram's file id. */
  reference: z.string().optional(),
  isVoiceNote: z.boolean().optional(),
});
export type Attachment = z.infer<typeof attachmentSchema>;

const messageFields = routeSchema.extend({
  provider: z.string(),
  surface: z.string(),
  /** The conversation that a thread hangs from, where the platform gives the thread an id of its own. */
  parentConversationId: z.string().optional(),
  /** The id that a group had before its platform gave it a new one. The pipeline sets it. */
  formerConversationId: z.string().optional(),
  /** A group's title. */
  conversationName: z.string().optional(),
  guildId: z.string().optional(),
  teamId: z.string().optional(),
  roles: z.array(z.string()).optional(),

  messageId: z.string(),
  /** Epoch milliseconds. */
  timestamp: z.number(),
  /** When ingress took it in. */
  receivedAt: z.number().optional(),
  from: z.string(),
  to: z.string(),
  senderId: z.string(),
  senderName: z.string().optional(),
  senderUsername: z.string().optional(),
  senderIsBot: z.boolean().optional(),
  /** Another id of the same sender, such as a phone number beside an account id. Allowlists match either. */
  senderAltId: z.string().optional(),
  /** Whether the text came through the platform's own command feature. */
  isNativeCommand: z.boolean().optional(),
  /** The bot's own username, which tells `/reset@this_bot` from `/reset@another_bot`. */
  botUsername: z.string().optional(),
  /** By a native mention, or by a reply to one of the agent's messages. */
  wasMentioned: z.boolean(),

  /** The sender's own words: the only text that is searched for commands. */
  text: z.string(),
  /** What the model reads, where the adapter made that differ from `text`. */
  textForAgent: z.string().optional(),
  /** Whether the adapter has put the chat's history and the sender's name around the text, in `textForAgent`. */
  isWrapped: z.boolean().optional(),
  attachments: z.array(attachmentSchema),
  /** Shared by attachments that were sent together. */
  albumId: z.string().optional(),
  replyTo: z.object({ id: z.string(), sender: z.string().optional(), text: z.string().optional() }).optional(),
  forwarded: z.object({ from: z.string().optional(), timestamp: z.number().optional() }).optional(),
  /** Details from the channel, for the model and for hooks. */
  metadata: z.record(z.string(), z.string()),
});

/** A message as every stage after the adapter sees it. Ids are the platform's, never display names. */
export const inboundMessageSchema = messageFields.overwrite(syncWrappedFlag);
export type InboundMessage = z.infer<typeof inboundMessageSchema>;

type Defaulted = 'provider' | 'surface' | 'timestamp' | 'from' | 'to' | 'wasMentioned' | 'attachments' | 'metadata';

/** A message as an adapter hands it over. */
export type ChannelMessage = Omit<InboundMessage, Defaulted | 'channel' | 'accountId' | 'formerConversationId'> &
  Partial<Pick<InboundMessage, Defaulted>>;
