import { CHARS_PER_TOKEN, type TokenUsage, type TranscriptMessage } from '@turnlane/contracts';
import { tokensOfMessages } from '../prompt/context-view.js';

/** No call is this large, and a step's columns hold no more. */
const MAX_COUNT = 2 ** 31 - 1;

export interface Prompt {
  readonly system: string;
  readonly messages: readonly TranscriptMessage[];
  readonly tools: readonly object[];
}

/** Whole numbers that add up, whatever a server has reported. A count that it has left out is estimated. */
export function usageOfCall(reported: TokenUsage, prompt: Prompt, writtenLength: number): TokenUsage {
  const input = countOf(reported.input) || tokensOfPrompt(prompt);
  const output = countOf(reported.output) || Math.ceil(writtenLength / CHARS_PER_TOKEN);
  const cached = Math.min(countOf(reported.cached), input);
  const cacheWritten = Math.min(countOf(reported.cacheWritten), input - cached);
  const usage = { input, output, reasoning: Math.min(countOf(reported.reasoning), output), cached };
  return cacheWritten > 0 ? { ...usage, cacheWritten } : usage;
}

/**
 * A provider bills a call that ends early, but reports nothing of it. The sender gets the benefit of the doubt: all
 * that an earlier call has read counts as cached.
 */
export function usageOfUnfinished(messages: readonly TranscriptMessage[], writtenLength: number): TokenUsage {
  const seen = messages.slice(0, messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  const output = Math.ceil(writtenLength / CHARS_PER_TOKEN);
  return { input: tokensOfMessages(messages), cached: tokensOfMessages(seen), output, reasoning: 0 };
}

/** Providers measure audio in unlike ways, if at all. A token for each character of its words is near what they bill. */
export function usageOfAudio(direction: 'input' | 'output', words: string): TokenUsage {
  return { input: 0, cached: 0, output: 0, reasoning: 0, [direction]: words.length };
}

function tokensOfPrompt({ system, messages, tools }: Prompt): number {
  const toolsLength = tools.length > 0 ? JSON.stringify(tools).length : 0;
  return Math.ceil((system.length + toolsLength) / CHARS_PER_TOKEN) + tokensOfMessages(messages);
}

function countOf(reported: unknown): number {
  const count = Math.round(Number(reported));
  return count > 0 && count <= MAX_COUNT ? count : 0;
}
