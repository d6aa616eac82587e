import { hardCut, lastBreak, resumeAt } from '../breaks.js';
import type { Draft, PartWriter, RenderedPart } from '../dialects/part.js';
import { excerpt } from './excerpt.js';
import { bodyStart, firstIndex, spansAt, type Layout, type Mark } from './layout.js';

export interface SplitOptions {
  /** In UTF-16 code units. For Telegram, of the text that is left once its markup is parsed. */
  readonly limit: number;
  readonly chunkMode: 'length' | 'newline';
  /** In `newline` mode, whether a part takes as many blocks as fit, or one. */
  readonly packParagraphs: boolean;
}

/** These move to the next part rather than be cut, if they fit there. */
const KEPT_WHOLE = new Set<Mark['kind']>(['pre', 'table', 'link', 'code']);

export function split(layout: Layout, write: PartWriter, options: SplitOptions): RenderedPart[] {
  const parts: RenderedPart[] = [];
  for (let from = nextStart(layout, 0); from < layout.text.length;) {
    const { part, cut } = new PartCutter(layout, write, options, from).cut();
    if (/\S/.test(layout.text.slice(from, cut))) parts.push(part);
    from = nextStart(layout, cut);
  }
  return parts;
}

/** Only code keeps the indentation of a part's first line. */
function nextStart({ text, spans }: Layout, cut: number): number {
  const { visible, indented } = resumeAt(text, cut);
  const code = spansAt(spans, visible).find(({ mark }) => mark.kind === 'pre');
  if (!code) return visible;
  return code.start >= cut ? code.start : indented;
}

/** Finds the end of the part that starts at `from`, by rendering candidates: only that tells what markup will cost. */
class PartCutter {
  private readonly withHeader: boolean;
  private readonly drafts = new Map<number, Draft>();

  constructor(
    private readonly layout: Layout,
    private readonly write: PartWriter,
    private readonly options: SplitOptions,
    private readonly from: number,
  ) {
    this.withHeader = this.canRepeatHeader();
  }

  cut(): { part: RenderedPart; cut: number } {
    // Less text can need more markup, as when it ends in half a link, so the chosen cut is measured again.
    for (let reach = this.reach(); reach > this.from;) {
      const cut = this.cutWithin(reach);
      const { part, load } = this.draft(cut);
      if (load <= 1) return { part, cut };
      reach = Math.min(reach, cut) - 1;
    }
    // The limit is too low for any markup.
    const rest = this.layout.text.slice(this.from, this.from + this.options.limit + 2);
    const text = rest.slice(0, hardCut(rest, 1));
    return { part: { text, plain: text }, cut: this.from + text.length };
  }

  /** How far the part can go and still fit, or a point past that with no better place to cut in between. */
  private reach(): number {
    const { text, blockEnds } = this.layout;
    const { limit, chunkMode, packParagraphs } = this.options;
    const oneBlock = chunkMode === 'newline' && !packParagraphs;
    const end = oneBlock ? blockEnds[firstIndex(blockEnds, (at) => at > this.from)]! : text.length;

    let fits = this.from;
    let overflows = Math.min(end, this.from + limit) + 1;
    for (let guess = overflows - 1, stride = 16; ; stride *= 2) {
      const { load } = this.draft(guess);
      if (load <= 1) fits = guess;
      else overflows = guess;
      if (overflows - fits <= 1) return fits;
      if (this.cutWithin(overflows - 1) <= fits) return overflows - 1;
      // Markup is spread evenly enough to guess in proportion. The growing stride bounds the cost where it is not.
      const step = Math.min(stride, (overflows - fits) >> 1);
      guess = Math.min(Math.max(Math.round(this.from + (guess - this.from) / load), fits + step), overflows - step);
    }
  }

  private cutWithin(reach: number): number {
    return this.blockEnd(reach) ?? this.breakWithin(reach);
  }

  private blockEnd(reach: number): number | undefined {
    const { text, blockEnds } = this.layout;
    if (reach === text.length) return reach;
    if (this.options.chunkMode === 'length') return undefined;
    const end = blockEnds[firstIndex(blockEnds, (at) => at > reach) - 1];
    return end !== undefined && end > this.from ? end : undefined;
  }

  private breakWithin(reach: number): number {
    const { text, spans } = this.layout;
    const floor = this.contentStart(reach);
    const cut = lastBreak(text, floor, reach);
    if (this.fitsOnlyAlone(floor, cut)) return floor;
    const whole = spansAt(spans, cut).find(
      (span) =>
        KEPT_WHOLE.has(span.mark.kind) &&
        span.start > floor &&
        (cut < bodyStart(span) || this.fits(span.start, span.end, false)),
    );
    return whole ? lastBreak(text, floor, whole.start) : cut;
  }

  /** Whether a code block or a table starts at `start`, and would be cut only to make room for the prefix. */
  private fitsOnlyAlone(start: number, cut: number): boolean {
    const [prefix, block] = this.layout.spans;
    if (this.from > 0 || prefix?.mark.kind !== 'prefix' || block?.start !== start) return false;
    return ['pre', 'table'].includes(block.mark.kind) && cut < block.end && this.fits(start, block.end, false);
  }

  /** Otherwise a prefix, a bullet or a table's header is not sent alone if anything fits after it. */
  private contentStart(reach: number): number {
    const ends = spansAt(this.layout.spans, this.from).map((span) =>
      span.mark.kind === 'prefix' || span.mark.kind === 'marker' ? span.end : bodyStart(span),
    );
    return Math.max(this.from, ...ends.filter((end) => end < reach));
  }

  private canRepeatHeader(): boolean {
    const { text, spans } = this.layout;
    const { limit } = this.options;
    const [table] = spansAt(spans, this.from);
    if (!table || text[this.from - 1] !== '\n' || this.from < bodyStart(table)) return false;
    const headerLength = bodyStart(table) - table.start;
    const [row] = text.slice(this.from, this.from + limit).split('\n', 1);
    return headerLength > 0 && headerLength <= limit / 2 && this.fits(this.from, this.from + row!.length, true);
  }

  private fits(from: number, to: number, withHeader: boolean): boolean {
    const { limit } = this.options;
    return to - from <= limit && this.write(excerpt(this.layout, from, to, withHeader), limit).load <= 1;
  }

  private draft(to: number): Draft {
    const end = this.from + this.layout.text.slice(this.from, to).trimEnd().length;
    const draft =
      this.drafts.get(end) ?? this.write(excerpt(this.layout, this.from, end, this.withHeader), this.options.limit);
    this.drafts.set(end, draft);
    return draft;
  }
}
