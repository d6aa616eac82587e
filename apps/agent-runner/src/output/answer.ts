import type { AssistantMessage, ReplyContent, TranscriptStep } from '@turnlane/contracts';
import { CUT_NOTICE } from '@turnlane/rules';
import { type FilteredReply, filterReply, type ReplyTarget } from '@turnlane/text/streaming';
import { digestOf, sentByTool } from './sent-by-tool.js';

/** What the model has said to the chat, over all of a run's stored steps. */
export interface Answer {
  /** The text of the steps that went on to call tools, each as `asSegment` returns it. */
  readonly leadIn: string;
  /** The text of the step that ended the run, unless the `message` tool has sent just that. */
  readonly final: string;
  /** Whether that step was nothing but `NO_REPLY`, and earlier ones said nothing or had a tool speak for them. */
  readonly isSilent: boolean;
  readonly reasoning: string;
  readonly replyTo: ReplyTarget | undefined;
  /** Set if it has a speech tag: to the text that it gives to be spoken, if any. */
  readonly spoken?: string;
}

export function readAnswer(
  steps: readonly TranscriptStep[],
  filter: (text: string) => FilteredReply = filterReply,
): Answer {
  let [leadIn, final, reasoning, isSilent] = ['', '', '', false];
  let replyTo: ReplyTarget | undefined;
  let spoken: string | undefined;
  for (const { messages, call, ending } of steps) {
    const message = messages.at(-1);
    if (!call || message?.role !== 'assistant') continue;
    const said = saidIn(message, filter);
    reasoning += asSegment(message.reasoning ?? '') + asSegment(said.reasoning);
    replyTo ??= said.replyTo;
    if (said.spoken !== undefined) spoken = asSegment(spoken ?? '') + said.spoken;
    if (ending) [final, isSilent] = [said.text, said.silent];
    else leadIn += asSegment(said.text);
  }
  const sent = sentByTool(steps);
  if (sent.some((digest) => digest === digestOf(final))) final = '';
  isSilent &&= leadIn === '' || sent.length > 0;
  return { leadIn, final, isSilent, reasoning, replyTo, spoken };
}

/** What a chat is to read of one message. The notice is added last, since the cut may have left a tag open. */
export function saidIn({ text, isCut }: AssistantMessage, filter = filterReply): FilteredReply {
  const said = filter(text);
  return isCut ? { ...said, text: asSegment(said.text) + CUT_NOTICE, silent: false } : said;
}

/** One step's text, set apart from whatever follows it. */
export function asSegment(text: string): string {
  return text && `${text}\n\n`;
}

export function withFooter(text: string, footer: string | undefined): string {
  return footer ? `${asSegment(text.trimEnd())}${footer}` : text;
}

export function reasoningMessage(reasoning: string): Pick<ReplyContent, 'text' | 'isMarkdown'> {
  return { text: `Reasoning:\n${reasoning.trim()}`, isMarkdown: true };
}
