import type { Quote } from '@turnlane/contracts';
import { BlockChunker } from '@turnlane/text/streaming';
import { reasoningMessage } from '../output/answer.js';
import type { Listener } from './listener.js';
import type { LiveDraft } from './live-draft.js';

const STEP_BOUNDS = { minChars: 200, maxChars: 800, breakPreference: 'paragraph' } as const;
/** Leaves room for the bubble's heading. */
const BUBBLE_SHARE = 0.9;

export interface PreviewOptions {
  readonly mode: 'partial' | 'block' | 'progress';
  readonly limit: number;
  readonly quote: Quote | undefined;
}

/** The start of the answer, or the tool in use, in the message that the answer's first part will replace. */
export class Preview implements Listener {
  #text = '';
  #steps: BlockChunker | undefined;

  constructor(
    readonly draft: LiveDraft,
    readonly options: PreviewOptions,
    /** The text of the stored steps. */
    private leadIn: string,
  ) {
    this.restart();
  }

  text(delta: string): void {
    const { mode, limit } = this.options;
    if (mode === 'progress' || this.#text.length > limit + STEP_BOUNDS.maxChars) return;
    this.#text += delta;
    const end = this.#steps ? this.#steps.push(delta).at(-1)?.end : limit;
    if (end) this.#show(this.#text.slice(0, Math.min(end, limit)), true);
  }

  tool(name: string): void {
    if (this.options.mode === 'progress') this.#show(`Using ${name.slice(0, 100)}…`, false);
  }

  stepEnd(): void {
    this.leadIn = this.#text;
  }

  restart(): void {
    this.#text = '';
    this.#steps = this.options.mode === 'block' ? new BlockChunker(STEP_BOUNDS) : undefined;
    if (this.leadIn) this.text(this.leadIn);
  }

  stop(): void {
    this.draft.stop();
  }

  #show(text: string, isMarkdown: boolean): void {
    this.draft.show({ text, isMarkdown, quote: this.options.quote });
  }
}

/** The newest of the model's reasoning, in a message that is deleted after the answer. */
export class ReasoningBubble implements Listener {
  #reasoning = '';

  constructor(
    private readonly draft: LiveDraft,
    private readonly limit: number,
  ) {}

  reasoning(delta: string): void {
    this.#reasoning = (this.#reasoning + delta).slice(-Math.ceil(this.limit * BUBBLE_SHARE));
    if (this.#reasoning.trim()) this.draft.show(reasoningMessage(this.#reasoning));
  }

  restart(): void {
    this.#reasoning = '';
  }

  stop(): void {
    this.draft.stop();
  }
}
