import type { TranscriptMessage } from '@turnlane/contracts';

const GO_ON =
  'Your answer was cut off here, and the user has already read this much. Go on from exactly where it stops. ' +
  'Do not repeat any of it, and do not mention the interruption.';
const BE_BRIEF =
  'Your last attempt reached the limit on output before it had written any answer or finished its tool call. ' +
  'Try again, with less thinking and shorter arguments. Do not mention this.';

/** The end of a text that a model is asked to repeat, since a cut may fall inside a word. */
const LAST_WORDS = /(\S{1,20}\s+){0,2}\S{1,20}\s*$/u;
const SPACED_SCRIPT =
  /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Hangul}\p{sc=Devanagari}]/u;

/** Ends an answer that is still not whole. */
export const CUT_NOTICE = '(This answer was cut off, because it reached a limit on length.)';

/** The text that follows an earlier one. What the model repeats of that is left out. */
export class Continuation {
  /** What is held back while it may be a repeat. Undefined once that is decided. */
  #held: string | undefined = '';

  private constructor(
    /** Asks for the rest. Not every API takes a conversation that ends with the assistant. */
    readonly request: readonly TranscriptMessage[],
    private readonly repeats: readonly string[],
    private readonly joint: (rest: string) => string,
  ) {}

  /** For text that a chat has read, which ends at a break. */
  static ofDelivered(delivered: string): Continuation {
    return new Continuation(exchange(delivered, GO_ON), [delivered], () => (/\s$/.test(delivered) ? '' : '\n'));
  }

  /** For text that a limit on output has ended, anywhere. It may be empty. */
  static ofCut(written: string): Continuation {
    const [ending] = LAST_WORDS.exec(written.slice(-100)) ?? [];
    if (!ending) return new Continuation([{ role: 'user', text: BE_BRIEF }], [], () => '');
    const ask =
      `Your answer reached the limit on output here. Begin with exactly its last characters, ${JSON.stringify(ending)}, ` +
      'without the quotes, and go on from there. Repeat nothing else, and do not mention the interruption.';
    // A model that does not repeat the ending begins with a new word, and leaves out the space before it.
    const joint = (rest: string): string =>
      /[\p{L}\p{N},.;:!?]$/u.test(written) && SPACED_SCRIPT.test(rest[0]!) ? ' ' : '';
    return new Continuation(exchange(written, ask), [written, ending], joint);
  }

  push(delta: string): string {
    if (this.#held === undefined) return delta;
    const held = (this.#held += delta);
    if (held === '' || this.repeats.some((repeat) => repeat.startsWith(held))) return '';
    this.#held = undefined;
    const repeated = this.repeats.find((repeat) => held.startsWith(repeat));
    return repeated === undefined ? this.joint(held) + held : held.slice(repeated.length);
  }
}

function exchange(answer: string, ask: string): TranscriptMessage[] {
  return [
    { role: 'assistant', text: answer },
    { role: 'user', text: ask },
  ];
}
