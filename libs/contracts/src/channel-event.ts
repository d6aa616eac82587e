import type { ChannelMessage } from './message.js';

/** What a platform event means to the pipeline. */
export type ChannelEvent<Message = ChannelMessage> =
  | { kind: 'message'; message: Message }
  /** A group has a new id, and its state should follow. */
  | { kind: 'moved'; conversationId: string; toConversationId: string }
  /** Acknowledged and recorded, but no turn: an edit, a reaction, our own message, a kind that we do not know. */
  | { kind: 'ignored'; detail: string; conversationId?: string; messageId?: string }
  /** The platform reports that a message which it had accepted from us did not arrive. */
  | { kind: 'undelivered'; detail: string; conversationId: string }
  /** Not what the platform documents. It is acknowledged too, since a retry would fail alike and block its chat. */
  | { kind: 'malformed'; detail: string };

/** Resolves once the events are durable. Only then may the platform be told that they arrived. */
export type AcceptEvents<Message = ChannelMessage> = (events: ChannelEvent<Message>[]) => Promise<void>;
