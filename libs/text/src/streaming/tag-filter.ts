import { CodeTracker } from './code-tracker.js';
import { CONTEXT, isClosingAMention, isInSentence, readOpening } from './mentions.js';
import { readTag, type Tag } from './tags.js';

export interface FilteredText {
  readonly text: string;
  readonly reasoning: string;
}

export type ReplyTarget = 'current' | { readonly id: string };

/** A tag in a code span waits this many characters for the span to close. */
const SPAN_LOOKAHEAD = 1000;

/**
 * Takes reasoning, reply and speech tags out of streamed text. Every decision waits for the characters that it depends on,
 * so the result is the same wherever the stream was cut.
 */
export class TagFilter {
  replyTo: ReplyTarget | undefined;
  /** Set once there has been a speech tag: to what stood between `[[tts:text]]` and the next one, if anything. */
  spoken: string | undefined;
  /** Where the first reasoning tag stands in all that was pushed, if it closes what no tag has opened. */
  loneClosing: { readonly start: number; readonly end: number } | undefined;
  readonly code = new CodeTracker();

  private input = '';
  private pushedLength = 0;
  private ended = false;
  private text = '';
  private reasoning = '';
  private hasText = false;
  private hasReasoning = false;
  private isInSpeech = false;
  /** Whether an opening tag was let through as prose, and its closing tag should be too. */
  private showedOpening = false;
  /** The last few characters before `input`. */
  private recent = '';
  /**
   * Inside a reasoning tag. One that begins a line or a sentence is sure, even if the model is cut off before closing it.
   * Any other may be prose, so what follows it is held until it closes.
   */
  private section?: { readonly tag: string; readonly sure: boolean; held: string };

  push(delta: string, ended: boolean): FilteredText {
    this.input += delta;
    this.pushedLength += delta.length;
    this.ended = ended;
    while (this.step());
    const { text, reasoning } = this;
    this.text = this.reasoning = '';
    return { text, reasoning };
  }

  /** Returns false when it needs more input. */
  private step(): boolean {
    if (!this.input) return this.ended && this.restoreSection();
    const next = this.input.search(/[<[]/);
    if (next !== 0) return this.pass(next < 0 ? this.input.length : next);

    const tag = !this.section && this.code.inFence ? undefined : readTag(this.input);
    if (tag === 'partial') return this.ended && this.pass(1);
    if (!tag) return this.pass(1);
    if (this.section) return this.tagInSection(tag);
    return this.code.openSpan > 0 ? this.tagAfterBackticks() : this.tagInText(tag);
  }

  private tagInText(tag: Tag): boolean {
    const after = this.input.slice(tag.text.length, tag.text.length + CONTEXT.after);
    const before = this.hasText ? this.recent : undefined;
    if (tag.kind === 'reply') {
      this.replyTo ??= tag.id ? { id: tag.id } : 'current';
    } else if (tag.kind === 'speech') {
      this.spoken = this.spoken && tag.opensText ? `${this.spoken}\n` : (this.spoken ?? '');
      this.isInSpeech = tag.opensText;
    } else if (tag.kind === 'close') {
      if (isInSentence(before) && !after && !this.ended) return false;
      if (this.showedOpening || isClosingAMention(before, after)) return this.show(tag);
      const start = this.pushedLength - this.input.length;
      if (!this.hasReasoning) this.loneClosing ??= { start, end: start + tag.text.length };
    } else {
      if (after.length < CONTEXT.after && !this.ended) return false;
      const opening = readOpening(before, after);
      if (opening === 'mention') return this.show(tag);
      this.section = { tag: tag.text, sure: opening === 'reasoning', held: '' };
      if (this.section.sure) this.startReasoning();
    }
    this.take(tag.text.length);
    return true;
  }

  private show(tag: Tag): true {
    this.showedOpening = tag.kind === 'open';
    return this.pass(tag.text.length);
  }

  private tagAfterBackticks(): boolean {
    const ahead = this.input.slice(0, SPAN_LOOKAHEAD);
    const complete = this.ended || ahead.length === SPAN_LOOKAHEAD;
    for (const { 0: found, index } of ahead.matchAll(/`+|\n[ \t\r]*\n/g)) {
      if (found.startsWith('\n')) return this.abandonSpan();
      const whole = complete || index + found.length < ahead.length;
      if (whole && found.length === this.code.openSpan) return this.pass(index);
    }
    return complete && this.abandonSpan();
  }

  private abandonSpan(): true {
    this.code.abandonSpan();
    return true;
  }

  private tagInSection(tag: Tag): boolean {
    const quoted = /\s`$/.test(this.recent);
    if (tag.kind === 'reply' || tag.kind === 'speech' || quoted) return this.pass(tag.text.length);
    if (tag.kind === 'open') return this.restoreSection() || this.pass(tag.text.length);

    if (!this.section!.sure) this.startReasoning();
    this.reasoning += this.section!.held;
    this.section = undefined;
    this.take(tag.text.length);
    return true;
  }

  /** A tag that was never closed was prose: it is shown, and what was held after it is read again. */
  private restoreSection(): boolean {
    if (!this.section || this.section.sure) return false;
    const { tag, held } = this.section;
    this.section = undefined;
    this.input = tag + held + this.input;
    return this.pass(tag.length);
  }

  private startReasoning(): void {
    if (this.hasReasoning) this.reasoning += '\n';
    this.hasReasoning = true;
  }

  /** Moves input on to wherever it belongs. */
  private pass(length: number): true {
    const passed = this.take(length);
    if (this.section?.sure) {
      this.reasoning += passed;
    } else if (this.section) {
      this.section.held += passed;
    } else if (this.isInSpeech) {
      this.spoken += passed;
    } else {
      this.text += passed;
      this.hasText ||= /\S/.test(passed);
      this.code.add(passed);
    }
    return true;
  }

  private take(length: number): string {
    const taken = this.input.slice(0, length);
    this.input = this.input.slice(length);
    this.recent = (this.recent + taken.slice(-CONTEXT.before)).slice(-CONTEXT.before);
    return taken;
  }
}
