import { CHARS_PER_TOKEN } from '@turnlane/contracts';
import { ModelError } from '../model-error.js';
import { type DeltaListener, type ModelReply, NO_USAGE } from '../model.js';
import type { PieceListener } from './client.js';

/** In characters. This is 25 full messages on Telegram, and more than anyone reads in a chat. */
export const MAX_ANSWER_LENGTH = 100_000;
/** Of reasoning and tool arguments together, which no chat has to read. */
const MAX_UNSEEN_LENGTH = 1_000_000;

/** The stop reason of an answer that we cut off ourselves. */
export const OVER_LIMIT = 'over_limit';

export class OverLimitError extends Error {}

/** Makes one call, and hangs up on a model that does not stop writing. The reply is then what it had written. */
export async function withinLimit(
  model: string,
  onDelta: DeltaListener,
  call: (onPiece: PieceListener) => Promise<ModelReply>,
): Promise<ModelReply> {
  let [text, unseenLength] = ['', 0];
  try {
    return await call((kind, piece) => {
      const room = kind === 'text' ? MAX_ANSWER_LENGTH - text.length : MAX_UNSEEN_LENGTH - unseenLength;
      const kept = piece.length > room ? piece.slice(0, room).toWellFormed() : piece;
      if (kind === 'text') text += kept;
      else unseenLength += kept.length;
      if (kind !== 'arguments') onDelta({ kind, text: kept });
      if (piece.length > room) throw new OverLimitError();
    });
  } catch (error) {
    // Listeners never hear a tool's arguments, so only here is it known how much was paid for.
    const usage = { ...NO_USAGE, output: Math.ceil((text.length + unseenLength) / CHARS_PER_TOKEN) };
    if (error instanceof OverLimitError)
      return { model, message: { role: 'assistant', text }, usage, stopReason: OVER_LIMIT };
    if (!(error instanceof ModelError) || error.usage || unseenLength === 0) throw error;
    throw new ModelError(error.kind, error.message, { usage, retryAfterMs: error.retryAfterMs });
  }
}
