import { isUtf8 } from 'node:buffer';
import { Injectable } from '@nestjs/common';
import {
  type Attachment,
  describeError,
  type InboundMessage,
  type MediaFile,
  type MediaRef,
} from '@turnlane/contracts';
import { sniff, textOfPdf } from '@turnlane/media';
import {
  clip,
  declaredTypeOf,
  extensionOf,
  type Limits,
  limitsOf,
  MIN_AUDIO_BYTES,
  type ReadableKind,
  type Reading,
} from '@turnlane/rules';
import { Logger, MediaLibrary } from '@turnlane/runtime';
import pLimit from 'p-limit';
import type { RunContext } from '../core/run-context.js';
import { isTransient } from '../core/supervision.js';
import { Downloads } from './downloads.js';
import { MediaTranscriber } from './media-transcriber.js';
import { UnreadableError } from './unreadable-error.js';

/** Over all of this process's runs. Each file is held in memory while it is read. */
const MAX_OPEN_FILES = 32;
const PDF = 'application/pdf';

/** Downloads one attachment, checks what it is, stores it, and puts it into words. */
@Injectable()
export class AttachmentReader {
  readonly #inTurn = pLimit(MAX_OPEN_FILES);

  constructor(
    private readonly downloads: Downloads,
    private readonly transcriber: MediaTranscriber,
    private readonly library: MediaLibrary,
    private readonly log: Logger,
  ) {}

  /** Whatever is wrong with the attachment is in the result. It rejects only if the run cannot go on. */
  read(context: RunContext, message: InboundMessage, attachment: Attachment, kind: ReadableKind): Promise<Reading> {
    return this.#inTurn(async () => {
      context.abort.signal.throwIfAborted();
      const limits = limitsOf(kind, context.settings.config);
      let media: MediaRef | undefined;
      try {
        const file = await identify(
          kind,
          attachment,
          await this.downloads.bytesOf(context, message, attachment, limits),
        );
        if (!file) return { kind: 'other' };
        media = await this.#keep(context, file);
        const text = await (kind === 'document'
          ? textOfDocument(file, limits, context.abort.signal)
          : this.transcriber.wordsFor(context, kind, file, limits));
        if (text === '') throw new UnreadableError('empty', 'it holds no words');
        return { kind, media, text: text && clip(text, limits.maxChars) };
      } catch (error) {
        context.abort.signal.throwIfAborted();
        if (isTransient(error)) throw error;
        const excuse = error instanceof UnreadableError ? error.excuse : 'failed';
        return { kind, media, failure: { excuse, cause: this.log.mask(describeError(error)) } };
      }
    });
  }

  /** A bucket that is down need not keep a voice note from being understood. */
  async #keep({ queue }: RunContext, file: MediaFile): Promise<MediaRef | undefined> {
    try {
      return await this.library.keep(file, queue.lane.key);
    } catch (error) {
      if (isTransient(error)) throw error;
      this.log.warn({}, `An attachment could not be stored: ${describeError(error)}`);
      return undefined;
    }
  }
}

/** The file under the type that its content shows. Undefined if it claimed no type, and is neither PDF nor text. */
async function identify(kind: ReadableKind, attachment: Attachment, bytes: Buffer): Promise<MediaFile | undefined> {
  const [declared, sniffed] = [declaredTypeOf(attachment), await sniff(bytes)];
  if (bytes.length < (kind === 'audio' ? MIN_AUDIO_BYTES : 1))
    throw new UnreadableError('empty', `it has only ${bytes.length} bytes`);

  if (kind === 'document') {
    const { name = kind } = attachment;
    if (sniffed === PDF) return { name, mimeType: PDF, bytes };
    if (declared !== PDF && isUtf8(bytes) && !bytes.includes(0)) return { name, mimeType: 'text/plain', bytes };
    if (!declared) return undefined;
  } else {
    const extension = extensionOf(kind, sniffed);
    if (sniffed && extension) return { name: `${kind}.${extension}`, mimeType: sniffed, bytes };
  }
  throw new UnreadableError('mislabelled', `it came as ${declared ?? kind}, but holds ${sniffed ?? 'no known format'}`);
}

async function textOfDocument({ mimeType, bytes }: MediaFile, limits: Limits, signal: AbortSignal): Promise<string> {
  return mimeType === PDF ? textOfPdf(bytes, limits.maxChars, signal) : new TextDecoder().decode(bytes).trim();
}
