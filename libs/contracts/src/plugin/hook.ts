interface Place {
  readonly channelId: string;
  readonly accountId: string;
  readonly conversationId: string;
}

export interface ReceivedContext extends Place {
  readonly from: string;
  readonly content: string;
  /** Epoch milliseconds. */
  readonly timestamp: number;
  readonly messageId: string;
  /** The adapter's own, with `to`, `provider`, `surface`, `threadId`, `senderId`, `senderName` and `senderUsername`. */
  readonly metadata: Readonly<Record<string, string | undefined>>;
}

export interface PreprocessedContext extends Place {
  readonly from: string;
  readonly to: string;
  /** What the sender wrote. */
  readonly body: string;
  /** The same with what was understood of its media and links. */
  readonly bodyForAgent: string;
  readonly transcript?: string;
  /** Epoch milliseconds. */
  readonly timestamp: number;
  readonly messageId: string;
  readonly senderId: string;
  readonly senderName?: string;
  readonly senderUsername?: string;
  readonly provider: string;
  readonly surface: string;
  /** A copy of the recording, or else of the first attachment. It is deleted when the handler has finished. */
  readonly mediaPath?: string;
  readonly mediaType?: string;
  readonly isGroup: boolean;
  readonly groupId?: string;
}

export interface TranscribedContext extends PreprocessedContext {
  readonly transcript: string;
}

export interface SentContext extends Place {
  readonly to: string;
  /** The whole reply, however many messages it took. */
  readonly content: string;
  readonly success: boolean;
  readonly error?: string;
  /** The platform's id of the reply's last message. */
  readonly messageId?: string;
  readonly isGroup: boolean;
  readonly groupId?: string;
}

export interface CommandHookContext {
  readonly senderId: string;
  readonly channelId: string;
}

export interface HandoffContext extends Place {
  readonly senderId: string;
  /** In the model's words. */
  readonly reason: string;
}

export interface HookContexts {
  'message:received': ReceivedContext;
  'message:transcribed': TranscribedContext;
  'message:preprocessed': PreprocessedContext;
  'message:sent': SentContext;
  'command:new': CommandHookContext;
  'command:reset': CommandHookContext;
  'command:stop': CommandHookContext;
  'conversation:handoff': HandoffContext;
}

export type HookKey = keyof HookContexts;

/** One event, or a whole family. */
export type HookSelector = HookKey | 'message' | 'command' | 'conversation';

type EventOf<Key extends HookKey> = Key extends `${infer Type}:${infer Action}`
  ? {
      /** The same when a crash makes the event come again. */
      readonly id: string;
      readonly type: Type;
      readonly action: Action;
      /** Unset only on `message:sent`, for a reply that no run made. */
      readonly sessionKey?: string;
      readonly timestamp: Date;
      readonly context: HookContexts[Key];
    }
  : never;

export type HookEvent<Selector extends HookSelector = HookSelector> = EventOf<
  Extract<HookKey, Selector | `${Selector}:${string}`>
>;

/** Nothing waits for it, and its result is not used. After 30 s it is abandoned. */
export type HookHandler<Selector extends HookSelector = HookSelector> = (event: HookEvent<Selector>) => unknown;
