import type { AcceptEvents } from './channel-event.js';
import type { Log } from './log.js';
import type { Attachment, ChannelMessage, Route } from './message.js';
import type { WebhookReceiver } from './webhook.js';

/** Before a user's id, it names the direct chat with that user. */
export const USER_PREFIX = 'user:';

export type Dialect = 'plain' | 'markdown' | 'telegram' | 'slack' | 'discord' | 'whatsapp' | 'signal' | 'teams';

/** One platform message's worth of a reply. */
export interface OutboundPart {
  /** The same for every attempt at this part: a platform's idempotency key comes from it. */
  readonly id: string;
  readonly text: string;
  /** Whether `text` is in the channel's dialect. If not, it must be shown exactly as it is. */
  readonly formatted: boolean;
  /** For a dialect whose styles travel beside the text, in UTF-16 code units. */
  readonly styles?: readonly { readonly start: number; readonly length: number; readonly style: string }[];
  /** The message to quote. */
  readonly quoteMessageId?: string;
  /** The message that this part answers, quoted or not. */
  readonly answersMessageId?: string;
  /** Whether this part ends its reply. */
  readonly last: boolean;
}

/** A file to send. It has no caption: text goes in parts of its own. */
export interface OutboundFile {
  /** The same for every attempt, as a part's is. */
  readonly id: string;
  readonly name: string;
  readonly mimeType: string;
  readonly bytes: Uint8Array;
  /** Ogg/Opus, to be shown as a voice note. Set only on a channel that has them. */
  readonly isVoiceNote?: boolean;
  readonly quoteMessageId?: string;
}

export type SendOutcome =
  | { kind: 'sent'; messageId: string }
  /** Nothing was posted: the platform asked us to wait, or the connection never opened. */
  | { kind: 'retry'; reason: string; afterMs?: number }
  /** Nothing was posted, and the same request never will be. Plain text or the chat's new id may still work. */
  | { kind: 'rejected'; reason: string; badMarkup?: boolean; movedTo?: string }
  /** The request left but no clear answer came, so sending it again may post twice. */
  | { kind: 'unknown'; reason: string };

export interface NativeCommand {
  readonly name: string;
  readonly description: string;
}

/** One account's connection to a platform. It translates, and decides nothing. No reason or error holds a secret. */
export interface ChannelAdapter<Message = ChannelMessage> {
  /** Present when this account receives by webhook. */
  readonly webhook?: WebhookReceiver<Message>;
  /** Present when an application posts this account's messages. Unlike a platform, it is told what is wrong with one. */
  readonly application?: WebhookReceiver<Message>;
  /** Tells the platform where to deliver and which commands to offer. Safe to repeat, on any replica. */
  register?(commands: readonly NativeCommand[], signal: AbortSignal): Promise<void>;
  /**
   * Present when this account receives by poll or socket. Runs on one replica at a time, until `signal` aborts.
   * If it throws, it is started again after a pause.
   */
  listen?(accept: AcceptEvents<Message>, signal: AbortSignal): Promise<void>;
  /** Makes one attempt, within a time limit of its own. Never throws. */
  send(route: Route, part: OutboundPart): Promise<SendOutcome>;
  /** Present where the platform takes files. Like `send`, it makes one attempt and never throws. */
  sendFile?(route: Route, file: OutboundFile): Promise<SendOutcome>;
  /**
   * Finds out what became of a send whose outcome was unknown, where the platform has a look-up or an idempotency key.
   * It answers `sent`, `retry` if the part is known not to have been posted, or `unknown`. Never throws.
   */
  settle?(route: Route, part: OutboundPart): Promise<SendOutcome>;
  edit?(route: Route, messageId: string, part: OutboundPart): Promise<SendOutcome>;
  delete?(route: Route, messageId: string): Promise<SendOutcome>;
  typing?(route: Route): Promise<void>;
  /** The bytes of an attachment that has a `reference`. Credentials go to the platform's own hosts alone. */
  download?(attachment: Attachment, signal: AbortSignal): Promise<AsyncIterable<Uint8Array>>;
  /** Asks the platform whether the account works. Resolves to the bot's name there, or rejects with the cause. */
  probe?(signal: AbortSignal): Promise<string>;
  /** Releases sockets. */
  close?(): Promise<void>;
}

export interface SendRate {
  readonly messages: number;
  readonly perSeconds: number;
}

/** The services read these, never a channel's name. */
export interface ChannelCapabilities {
  /** In UTF-16 code units. */
  readonly maxTextLength: number;
  readonly dialect: Dialect;
  /** What a session key calls this platform's threads. */
  readonly threads: 'thread' | 'topic' | 'none';
  /** Whether the platform has a command menu, and whether it is filled unless configured otherwise. */
  readonly nativeCommands: 'none' | 'opt-in' | 'default';
  /** Whether a command from the menu arrives just as a typed one does. If not, it has `isNativeCommand`. */
  readonly menuSendsText?: boolean;
  /** Commands whose names the platform keeps for itself, and what its menu calls them. */
  readonly nativeNames?: Readonly<Record<string, string>>;
  /** Whether the adapter has `sendFile`, and whether that takes images alone, any file, or voice notes too. */
  readonly files?: 'images' | 'attachments' | 'voice-notes';
  /** Whether a direct chat has an id other than its user's. The adapter then takes `user:<id>` for a conversation's. */
  readonly opensDirectChats?: boolean;
  /** How long the platform may deliver a message again. */
  readonly redeliveryWindowMs: number;
  readonly edits: boolean;
  /** How long one typing cue shows. Unset where there is none. */
  readonly typingLastsMs?: number;
  /** The platform's published send limits. */
  readonly rateLimit?: { readonly account?: SendRate; readonly direct?: SendRate; readonly group?: SendRate };
  /**
   * Whether the connection that `listen` holds is also the only way to send, as on IRC. Every other request to the
   * adapter is then carried to the replica that listens.
   */
  readonly sendsThroughListener?: boolean;
  /** How clients get the parts that the adapter publishes: under the message that they answer, or as they come. */
  readonly clientsFetchReplies?: 'by-message' | 'as-stream';
  /** Whether every sender has proved to be an operator, as on the web chat. */
  readonly operatorsOnly?: boolean;
}

/** What the product lends to an adapter. */
export interface ChannelHost {
  /** Keeps a part for clients that fetch their replies from us. Resolves once it is durable. */
  publish(route: Route, part: OutboundPart): Promise<void>;
  /** This account's durable memory, which all replicas share. Both reject while the database is down. */
  recall(name: string): Promise<string | undefined>;
  remember(name: string, value: string, lifetimeMs?: number): Promise<void>;
  /** Call it in `listen` once the platform has answered. The account shows as connected until `listen` ends. */
  noteConnected(): void;
  readonly log: Log;
}

export interface Channel<Settings = never, Message = ChannelMessage> {
  readonly id: string;
  /** As people write it: `Telegram`. */
  readonly label: string;
  readonly capabilities: ChannelCapabilities;
  /** Loads the platform's client, which an installation without this channel never pays for. Makes no request. */
  connect(settings: Settings, host: ChannelHost): Promise<ChannelAdapter<Message>>;
}
