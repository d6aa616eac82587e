import type {
  AssistantMessage,
  RequestParams,
  ThinkingLevel,
  TokenUsage,
  TranscriptMessage,
} from '@turnlane/contracts';

export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema for the object of arguments. */
  readonly parameters: Readonly<Record<string, unknown>>;
}

export interface ModelRequest {
  readonly system: string;
  /** Never change a message once it has been sent: its encoding is remembered. */
  readonly messages: readonly TranscriptMessage[];
  readonly tools: readonly ToolDefinition[];
  /** Unset, the model decides. */
  readonly thinking?: ThinkingLevel;
  /** In place of the model's own. */
  readonly params?: RequestParams;
  /** Lets a provider route a conversation to its cache. Only a hash of it is sent. */
  readonly sessionKey?: string;
}

export type ModelDelta =
  | { readonly kind: 'text' | 'reasoning'; readonly text: string }
  /** The call failed part-way and begins again, so its deltas so far are void. */
  | { readonly kind: 'restart' };

export type DeltaListener = (delta: ModelDelta) => void;

export interface ModelReply {
  /** The ref of the model that answered, which may be a fallback. */
  readonly model: string;
  /** One that `isCut` has no tool calls, since the last of them may be half written. */
  readonly message: AssistantMessage;
  /** As the provider reported it, so it may be all zeros. */
  readonly usage: TokenUsage;
  /** In the provider's own words. */
  readonly stopReason: string;
  /** Set if the server said what its window is. */
  readonly contextWindow?: number;
}

export interface Model {
  /** Rejects with a `ModelError`, or with the signal's reason as soon as it aborts. */
  respond(request: ModelRequest, signal: AbortSignal, onDelta: DeltaListener): Promise<ModelReply>;
}

export const NO_USAGE: TokenUsage = { input: 0, output: 0, reasoning: 0, cached: 0 };
