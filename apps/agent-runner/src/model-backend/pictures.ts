import { Injectable } from '@nestjs/common';
import { type Model, ModelError, type PicturedMessage } from '@turnlane/agent';
import { describeError, type MediaRef, type ModelSettings, type TranscriptMessage } from '@turnlane/contracts';
import { Logger, MediaLibrary } from '@turnlane/runtime';
import type { RunRecord } from '../core/run-record.js';
import { isTransient } from '../core/supervision.js';

/** People often send a picture and ask about it afterwards. Any longer, and it would be paid for on every turn. */
const FOLLOW_UP_MESSAGES = 3;

/** Shows a model with vision the images of its own run, and the latest of those that came just before it. */
@Injectable()
export class Pictures {
  constructor(
    private readonly library: MediaLibrary,
    private readonly log: Logger,
  ) {}

  showing(model: Model, { input }: ModelSettings, record: RunRecord): Model {
    if (!input.includes('image')) return model;
    const pictured = new Map<TranscriptMessage, PicturedMessage>();
    let isRefused = false;
    return {
      respond: async (request, signal, onDelta) => {
        const own = [...record.steps.flatMap(({ messages }) => messages), ...record.unstored];
        for (const message of [...recentlyPictured(request.messages, own[0]!), ...own]) {
          if (message.role === 'user' && message.images && !pictured.has(message))
            pictured.set(message, { ...message, pictures: await this.#load(message.images) });
        }
        if (pictured.size === 0 || isRefused) return model.respond(request, signal, onDelta);
        try {
          const messages = request.messages.map((message) => pictured.get(message) ?? message);
          return await model.respond({ ...request, messages }, signal, onDelta);
        } catch (error) {
          // Only the provider can tell that an image is damaged past its first bytes, or has too many pixels.
          isRefused = error instanceof ModelError && (error.kind === 'refused' || error.kind === 'context_overflow');
          if (!isRefused) throw error;
          onDelta({ kind: 'restart' });
          this.log.warn({}, `The model is asked again without the images: ${describeError(error)}`);
          return model.respond(request, signal, onDelta);
        }
      },
    };
  }

  /** One that has expired, or is in a bucket that is down, is left out. */
  async #load(images: readonly MediaRef[]): Promise<PicturedMessage['pictures']> {
    const loading = images.map(async ({ id, mimeType }) => {
      const bytes = await this.library.bytesOf(id).catch((error: unknown) => {
        if (isTransient(error)) throw error;
        this.log.warn({}, `An image could not be fetched: ${describeError(error)}`);
      });
      return bytes ? [{ mimeType, bytes }] : [];
    });
    return (await Promise.all(loading)).flat();
  }
}

/** The last message with images, if it is among the few that the user wrote before `first`. */
function recentlyPictured(messages: readonly TranscriptMessage[], first: TranscriptMessage): TranscriptMessage[] {
  let seen = 0;
  for (let index = messages.lastIndexOf(first) - 1; index >= 0 && seen < FOLLOW_UP_MESSAGES; index--) {
    const message = messages[index]!;
    if (message.role !== 'user') continue;
    if (message.images) return [message];
    seen++;
  }
  return [];
}
