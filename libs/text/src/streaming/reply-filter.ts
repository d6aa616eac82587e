import { beginsAfresh } from './mentions.js';
import { TagFilter, type FilteredText, type ReplyTarget } from './tag-filter.js';
import { TokenFilter } from './token-filter.js';

export interface FilteredReply extends FilteredText {
  readonly silent: boolean;
  readonly heartbeatOk: boolean;
  readonly replyTo: ReplyTarget | undefined;
  readonly spoken: string | undefined;
}

/**
 * Parts what a model streams into the text for the reader, its reasoning, and its instructions to us.
 * It holds back only what may still turn out to be one of those, and never touches code.
 */
export class ReplyFilter {
  private readonly tags = new TagFilter();
  private readonly tokens = new TokenFilter();

  /** Whether the reply was nothing but `NO_REPLY` or `HEARTBEAT_OK`. Known after `end`. */
  get silent(): boolean {
    return this.tokens.removedToken && !this.tokens.hasText;
  }

  /** Whether `HEARTBEAT_OK` was taken off either end. Known after `end`. */
  get heartbeatOk(): boolean {
    return this.tokens.removedHeartbeat;
  }

  /** The message that the reply's first reply tag asks to quote. */
  get replyTo(): ReplyTarget | undefined {
    return this.tags.replyTo;
  }

  /** Set if the reply asks for speech: to the text that it gives for that, if any. Known after `end`. */
  get spoken(): string | undefined {
    return this.tags.spoken?.trim();
  }

  get loneClosing(): TagFilter['loneClosing'] {
    return this.tags.loneClosing;
  }

  push(delta: string): FilteredText {
    const { text, reasoning } = this.tags.push(delta, false);
    return { text: this.tokens.push(text), reasoning };
  }

  end(): FilteredText {
    const { text, reasoning } = this.tags.push('', true);
    return { text: this.tokens.push(text) + this.tokens.end(this.tags.code.inFence), reasoning };
  }
}

/**
 * Some servers put the opening tag in the prompt, so that the model's reasoning comes bare, up to a closing tag. That
 * can be known only of a whole reply: in a stream, the text has gone by the time that the tag arrives.
 */
export function filterReply(whole: string): FilteredReply {
  const filter = new ReplyFilter();
  const streamed = filterAsStreamed(whole, filter);
  const { loneClosing } = filter;
  if (!loneClosing || !beginsAfresh(whole.slice(loneClosing.end))) return streamed;
  const answer = filterAsStreamed(whole.slice(loneClosing.end));
  if (!answer.text && !answer.silent && !answer.spoken) return streamed;
  return { ...answer, reasoning: whole.slice(0, loneClosing.start) + answer.reasoning };
}

/** Just what a `ReplyFilter` makes of the same text, in whatever pieces. */
export function filterAsStreamed(whole: string, filter = new ReplyFilter()): FilteredReply {
  const [body, tail] = [filter.push(whole), filter.end()];
  const { silent, heartbeatOk, replyTo, spoken } = filter;
  return {
    text: body.text + tail.text,
    reasoning: body.reasoning + tail.reasoning,
    silent,
    heartbeatOk,
    replyTo,
    spoken,
  };
}
