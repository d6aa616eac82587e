import type { BlockPlan } from '@turnlane/rules';
import { type Block, BlockChunker, BlockCoalescer, fenceAfter } from '@turnlane/text/streaming';

export interface CutBlock {
  readonly text: string;
  /** The stretch of the pushed text that it stands for. */
  readonly covers: string;
}

/** Cuts and merges an answer's text into blocks. It is pushed the text from the top, and skips what was delivered. */
export class BlockCutter {
  readonly #chunker: BlockChunker;
  readonly #coalescer: BlockCoalescer | undefined;
  #toSkip: number;
  #uncut = '';
  /** Where `#uncut` starts, as the chunker counts. */
  #offset = 0;
  /** To be opened again before the first new text. */
  #fence: string;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly plan: BlockPlan,
    delivered: string,
    private readonly onBlock: (block: CutBlock) => void,
  ) {
    this.#chunker = new BlockChunker(plan.chunk);
    this.#coalescer = plan.coalesce && new BlockCoalescer(plan.coalesce);
    this.#toSkip = delivered.length;
    this.#fence = openFenceOf(delivered);
  }

  push(text: string): void {
    const fresh = text.slice(this.#toSkip);
    this.#toSkip = Math.max(0, this.#toSkip - text.length);
    if (!fresh) return;
    const opening = !this.#fence || fresh.startsWith('\n') ? this.#fence : `${this.#fence}\n`;
    this.#fence = '';
    this.#offset += opening.length;
    this.#uncut += fresh;
    this.#merge(this.#chunker.push(opening + fresh));
  }

  endSegment(): void {
    if (this.#uncut) this.#merge(this.#chunker.flush());
  }

  end(): void {
    this.endSegment();
    this.stop();
    this.#emit(this.#coalescer?.flush() ?? []);
  }

  stop(): void {
    clearTimeout(this.#idleTimer);
  }

  #merge(blocks: readonly Block[]): void {
    const coalescer = this.#coalescer;
    if (!coalescer || blocks.length === 0) return this.#emit(blocks);
    this.#emit(blocks.flatMap((block) => coalescer.add(block)));
    this.stop();
    this.#idleTimer = setTimeout(() => this.#emit(coalescer.idle()), this.plan.coalesce!.idleMs);
  }

  #emit(blocks: readonly Block[]): void {
    for (const { text, end } of blocks) {
      const covers = this.#uncut.slice(0, Math.max(0, end - this.#offset));
      this.#uncut = this.#uncut.slice(covers.length);
      this.#offset += covers.length;
      if (covers) this.onBlock({ text, covers });
    }
  }
}

/** The line that opens the code block in which a text stops, if it stops in one. */
function openFenceOf(text: string): string {
  const fence = text
    .split('\n')
    .reduce<ReturnType<typeof fenceAfter>>((open, line) => fenceAfter(line, open), undefined);
  return fence ? `${fence.margin}${fence.marker}${fence.info}` : '';
}
