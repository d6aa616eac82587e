import type { TokenUsage } from '@turnlane/contracts';

export type ModelApi = 'openai-completions' | 'anthropic-messages';

export interface SeenMessage {
  readonly role: 'user' | 'assistant' | 'tool';
  readonly text: string;
}

/** What a request says, read the same way from either API. */
export interface Prompt {
  readonly model: string;
  readonly system: string;
  readonly messages: readonly SeenMessage[];
  /** Of all the messages, in order. */
  readonly images: readonly Buffer[];
  readonly toolNames: readonly string[];
}

export interface SeenRequest extends Prompt {
  readonly api: ModelApi;
  readonly lastUserText: string;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly body: Readonly<Record<string, unknown>>;
  /** Resolves if the caller hangs up before the answer is complete. */
  readonly aborted: Promise<void>;
}

export interface ScriptedCall {
  readonly tool: string;
  /** A string is sent as it is, so that it can be invalid JSON. */
  readonly args?: Record<string, unknown> | string;
  readonly id?: string;
}

/** One step of a streamed answer. A string is a piece of text. */
export type Piece =
  | string
  | { readonly reasoning: string }
  | ScriptedCall
  /** Replaces the token counts, which are otherwise a quarter of the characters. */
  | { readonly usage: TokenUsage }
  /** Replaces the reason for which the answer ends. With null, none is given. */
  | { readonly stop: string | null }
  /** Ends the stream early: by dropping the connection, by closing it properly, or with an overload event. */
  | { readonly tear: 'reset' | 'end' | 'error' };

export interface HttpFailure {
  readonly status: number;
  readonly message?: string;
  /** The error's `type`, such as `insufficient_quota`. */
  readonly type?: string;
  readonly headers?: Readonly<Record<string, string>>;
}

export type Answer = Piece | Iterable<Piece> | AsyncIterable<Piece> | HttpFailure;

export type Script = (request: SeenRequest) => Answer | Promise<Answer>;
