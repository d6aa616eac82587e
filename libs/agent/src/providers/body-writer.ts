import type { TranscriptMessage } from '@turnlane/contracts';
import { isPictured, withPictureData } from '../pictures.js';

const SEGMENT_LENGTH = 16;

export type Role = TranscriptMessage['role'];

/** The JSON for one message, with whatever joins it to the one before and, for the last, closes it. */
export type MessageEncoder = (message: TranscriptMessage, after: Role | undefined, isLast: boolean) => string;

interface Segment {
  readonly after: Role | undefined;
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

  constructor(private readonly encode: MessageEncoder) {}

  /** The parameters as JSON, with a list of `messages` that holds `preamble` and then the history. */
  write(parameters: { readonly model: string }, history: readonly TranscriptMessage[], preamble = ''): Buffer {
    const parts: Buffer[] = [Buffer.from(`${JSON.stringify(parameters).slice(0, -1)},"messages":[${preamble}`)];
    let start = 0;
    for (; start + SEGMENT_LENGTH < history.length; start += SEGMENT_LENGTH) parts.push(this.segmentAt(history, start));
    parts.push(...this.encodeRange(history, start, history.length, ']}'));
    return Buffer.concat(parts);
  }

  /** For when these messages must now be encoded differently. */
  forget(messages: readonly TranscriptMessage[]): void {
    for (const message of messages) this.segments.delete(message);
  }

  private segmentAt(history: readonly TranscriptMessage[], start: number): Buffer {
    const end = start + SEGMENT_LENGTH;
    const last = history[end - 1]!;
    const after = history[start - 1]?.role;
    const known = this.segments.get(last);
    const isSame = known?.after === after && known?.messages.every((m, offset) => m === history[start + offset]);
    if (known && isSame) return known.bytes;

    const bytes = Buffer.concat(this.encodeRange(history, start, end));
    this.segments.set(last, { after, messages: history.slice(start, end), bytes });
    return bytes;
  }

  private encodeRange(history: readonly TranscriptMessage[], start: number, end: number, ending = ''): Buffer[] {
    const parts: Buffer[] = [];
    let json = '';
    for (let index = start; index < end; index++) {
      const message = history[index]!;
      json += this.encode(message, history[index - 1]?.role, index === history.length - 1);
      if (!isPictured(message)) continue;
      parts.push(...withPictureData(json, message));
      json = '';
    }
    return [...parts, Buffer.from(json + ending)];
  }
}
