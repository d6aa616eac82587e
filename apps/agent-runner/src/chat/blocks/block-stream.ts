import type { AgentSettings, ReplyContent } from '@turnlane/contracts';
import { type BlockPlan, humanDelayMs } from '@turnlane/rules';
import { type Answer, reasoningMessage, withFooter } from '../../output/answer.js';
import { BlockCutter, type CutBlock } from './block-cutter.js';
import type { BlockLog } from './block-log.js';
import type { Listener } from '../listener.js';

export interface BlockOptions {
  readonly plan: BlockPlan;
  readonly humanDelay: AgentSettings['humanDelay'];
  /** Whether a step's text is cut only once the step is complete. */
  readonly waitsForStepEnd: boolean;
  /** Whether the newest block waits for the next, for a client that must be told which one is the last. */
  readonly keepsNewest: boolean;
  readonly showsReasoning: boolean;
  /** The prefix and the quote of an answer's first message, as they would be now. */
  readonly opening: () => Pick<ReplyContent, 'prefix' | 'quote'>;
}

/** Sends an answer in blocks while it is written. */
export class BlockStream implements Listener {
  #cutter: BlockCutter;
  #leadIn: string;
  #stepText = '';
  /** Not shown yet. It goes out before the next block. */
  #reasoning: string;
  #ready: CutBlock[] = [];
  #isEnding = false;

  constructor(
    private readonly log: BlockLog,
    private readonly options: BlockOptions,
    stored: Answer,
  ) {
    this.#leadIn = stored.leadIn;
    this.#reasoning = options.showsReasoning && log.length === 0 ? stored.reasoning : '';
    this.#cutter = this.#newCutter();
    this.#catchUp();
  }

  /** What the chat has of a step that is not in the transcript. */
  get deliveredOfStep(): string {
    return this.log.delivered.slice(this.#leadIn.length);
  }

  text(delta: string): void {
    this.#stepText += delta;
    if (!this.options.waitsForStepEnd) this.#cutter.push(delta);
  }

  reasoning(delta: string): void {
    if (this.options.showsReasoning) this.#reasoning += delta;
  }

  stepEnd(): void {
    if (this.options.waitsForStepEnd) this.#cutter.push(this.#stepText);
    this.#cutter.endSegment();
    this.#leadIn += this.#stepText;
    this.#stepText = '';
  }

  restart(): void {
    this.stop();
    [this.#stepText, this.#reasoning, this.#ready] = ['', '', []];
    this.#cutter = this.#newCutter();
    this.#catchUp();
  }

  stop(): void {
    this.#cutter.stop();
  }

  /** Sends what is left of the stored answer. Resolves to whether the chat has had any of it. */
  async finish({ final, isSilent }: Answer, footer: string | undefined): Promise<boolean> {
    const { log } = this;
    if (!log.isComplete && !(isSilent && log.length === 0)) {
      this.#isEnding = true;
      this.#cutter.push(final.slice(this.options.waitsForStepEnd ? 0 : this.#stepText.length));
      this.#cutter.end();
      const { text, covers } = this.#ready.pop() ?? { text: '', covers: '' };
      const isOwed = log.length > 0 && (footer !== undefined || this.options.keepsNewest);
      if (text || isOwed) this.#send({ text: withFooter(text, footer), covers }, false);
    }
    await log.sent();
    return log.length > 0;
  }

  #newCutter(): BlockCutter {
    return new BlockCutter(this.options.plan, this.log.delivered, (block) => {
      this.#ready.push(block);
      this.#release(this.#isEnding || this.options.keepsNewest ? 1 : 0);
    });
  }

  #catchUp(): void {
    this.#cutter.push(this.#leadIn);
    this.#cutter.endSegment();
  }

  #release(keep: number): void {
    while (this.#ready.length > keep) this.#send(this.#ready.shift()!, true);
  }

  #send({ text, covers }: CutBlock, hasMore: boolean): void {
    const { log, options } = this;
    if (this.#reasoning.trim()) log.add({ ...reasoningMessage(this.#reasoning), hasMore: true }, '');
    this.#reasoning = '';

    const opening = options.opening();
    const placing =
      log.delivered === ''
        ? opening
        : {
            quote: opening.quote?.onEveryPart ? opening.quote : undefined,
            delayMs: humanDelayMs(options.humanDelay, Math.random()),
          };
    log.add({ text, isMarkdown: true, hasMore, ...placing }, covers);
  }
}
