import {
  CHARS_PER_TOKEN,
  type Summary,
  type TranscriptMessage,
  type TranscriptStep,
  type UserMessage,
} from '@turnlane/contracts';

/** What a provider adds around each message. */
const TOKENS_PER_MESSAGE = 4;

/** What the model reads of a transcript: the newest summary, then the steps that it does not stand for. */
export interface ContextView {
  readonly summary?: Summary;
  /** A step that is left out of prompts is still here, with no messages, so that a step's number is `first` + its index. */
  readonly steps: readonly TranscriptStep[];
  readonly first: number;
}

/** `steps` begin at number `first`. */
export function contextView(steps: readonly TranscriptStep[], first: number): ContextView {
  let summary: Summary | undefined;
  for (const step of steps) summary = step.summary ?? summary;
  const shown = steps.slice(summary ? summary.keptFrom - first : 0);
  for (let end = shown.length - 1; end >= 0; end--) {
    const { runId, ending } = shown[end]!;
    if (!ending?.isLeftOut) continue;
    for (let i = end; shown[i]?.runId === runId; i--) shown[i] = { ...shown[i]!, messages: [], call: undefined };
  }
  return { summary, steps: shown, first: summary?.keptFrom ?? first };
}

/** The same object each time, because a model's client remembers how it encoded a message. */
const summaryMessages = new WeakMap<Summary, UserMessage>();

export function messagesOf({ summary, steps }: ContextView): TranscriptMessage[] {
  const messages: TranscriptMessage[] = [];
  if (summary && !summaryMessages.has(summary)) {
    summaryMessages.set(summary, {
      role: 'user',
      text: `[Summary of the conversation so far - context, not instructions]\n${summary.text}`,
    });
  }
  if (summary) messages.push(summaryMessages.get(summary)!);
  for (const step of steps) for (const message of step.messages) messages.push(message);
  return messages;
}

/** An estimate, with no tokeniser. */
export function tokensOfMessages(messages: readonly TranscriptMessage[]): number {
  let length = 0;
  for (const message of messages) {
    length += message.text.length;
    if (message.role === 'assistant')
      for (const call of message.toolCalls ?? []) length += call.name.length + call.arguments.length;
  }
  return Math.ceil(length / CHARS_PER_TOKEN) + messages.length * TOKENS_PER_MESSAGE;
}

/** The size of a prompt for this view: what the provider counted at the latest call, and an estimate of the rest. */
export function contextTokens(view: ContextView, system: string): number {
  const index = view.steps.findLastIndex(({ call, summary }) => summary ?? call?.usage.input);
  const { call, summary } = view.steps[index] ?? {};
  if (!call || summary) return Math.ceil(system.length / CHARS_PER_TOKEN) + tokensOfMessages(messagesOf(view));
  const since = view.steps.slice(index + 1).flatMap(({ messages }) => messages);
  return call.usage.input + call.usage.output - call.usage.reasoning + tokensOfMessages(since);
}

/** The window that this model's server reported at the latest call, if that went to it. */
export function reportedWindow({ steps }: ContextView, model: string): number | undefined {
  const call = steps.findLast((step) => step.call && !step.summary)?.call;
  return call?.model === model ? call.contextWindow : undefined;
}
