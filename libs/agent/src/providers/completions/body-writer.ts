import type { TranscriptMessage } from '@turnlane/contracts';
import { isPictured, withPictureData } from '../../pictures.js';

const SEGMENT_LENGTH = 16;

interface Segment {
  readonly messages: readonly TranscriptMessage[];
  readonly bytes: Buffer;
}

/**
 * Writes request bodies. A session sends the same message objects turn after turn, so runs of them are remembered as
 * bytes for as long as the messages live, and a turn encodes only the few at the end.
 */
export class BodyWriter {
  /** By the segment's last message. The first of a history may be one that every session shares. */
  private readonly segments = new WeakMap<TranscriptMessage, Segment>();

  constructor(private readonly toJson: (message: TranscriptMessage) => string) {}

  /** The parameters as JSON, with a list of `messages` that holds `preamble` and then the history. */
  write(parameters: { readonly model: string }, history: readonly TranscriptMessage[], preamble = ''): Buffer {
    const parts: Buffer[] = [Buffer.from(`${JSON.stringify(parameters).slice(0, -1)},"messages":[${preamble}`)];
    let start = 0;
    for (; start + SEGMENT_LENGTH < history.length; start += SEGMENT_LENGTH) parts.push(this.segmentAt(history, start));
    parts.push(...this.encode(history.slice(start), ']}'));
    return Buffer.concat(parts);
  }

  private segmentAt(history: readonly TranscriptMessage[], start: number): Buffer {
    const last = history[start + SEGMENT_LENGTH - 1]!;
    const known = this.segments.get(last);
    if (known?.messages.every((message, offset) => message === history[start + offset])) return known.bytes;

    const messages = history.slice(start, start + SEGMENT_LENGTH);
    const bytes = Buffer.concat(this.encode(messages, ','));
    this.segments.set(last, { messages, bytes });
    return bytes;
  }

  private encode(messages: readonly TranscriptMessage[], ending: string): Buffer[] {
    const parts: Buffer[] = [];
    let json = '';
    for (const [index, message] of messages.entries()) {
      json += (index > 0 ? ',' : '') + this.toJson(message);
      if (!isPictured(message)) continue;
      parts.push(...withPictureData(json, message));
      json = '';
    }
    return [...parts, Buffer.from(json + ending)];
  }
}
