import type { MediaRef } from './media.js';

export interface UserMessage {
  readonly role: 'user';
  readonly text: string;
  readonly images?: readonly MediaRef[];
}

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** JSON as the model wrote it, which may be invalid. */
  readonly arguments: string;
}

export interface AssistantMessage {
  readonly role: 'assistant';
  readonly text: string;
  readonly reasoning?: string;
  readonly toolCalls?: readonly ToolCall[];
  readonly providerState?: ProviderState;
  /** The text stops short of what the model meant to write. */
  readonly isCut?: boolean;
}

/** What a provider wants back unchanged, such as signed reasoning. Only the model that wrote it ever sees it again. */
export interface ProviderState {
  /** The ref of that model. */
  readonly model: string;
  /** JSON whose shape only that model's client knows. */
  readonly data: unknown;
}

export interface ToolMessage {
  readonly role: 'tool';
  readonly toolCallId: string;
  readonly text: string;
  readonly isError?: boolean;
  /** For operators and plugins. No model reads it. */
  readonly details?: unknown;
  /** `details` was too large to keep, and holds only the original's size and keys. */
  readonly persistedDetailsTruncated?: boolean;
}

/** One step of a conversation, in a form that belongs to no provider. */
export type TranscriptMessage = UserMessage | AssistantMessage | ToolMessage;

/** How much of a prompt each tool's definition takes. */
export type ToolSizes = readonly (readonly [name: string, characters: number])[];

export interface TokenUsage {
  /** Tokens that were read from the cache or written to it included. */
  readonly input: number;
  /** Reasoning tokens included. */
  readonly output: number;
  readonly reasoning: number;
  /** Read from the provider's cache. */
  readonly cached: number;
  readonly cacheWritten?: number;
}

/** What a paid call was for. */
export type Purpose = 'answer' | 'compaction' | 'image' | 'link' | 'transcription' | 'speech';

/** Calls to one model, from the ledger. */
export interface UsageSum extends TokenUsage {
  readonly model: string;
  readonly calls: number;
  /** At the prices of their time. Null if the model had none. */
  readonly cost: number | null;
}

/** What counts against a budget. */
export interface Spending {
  readonly tokens: number;
  readonly cost: number;
}

/** How hard a model reasons before it answers. With `adaptive`, it decides for each request. */
export type ThinkingLevel = 'off' | 'minimal' | 'low' | 'medium' | 'high' | 'xhigh' | 'adaptive';

/** For estimates, where no provider has counted. */
export const CHARS_PER_TOKEN = 4;
