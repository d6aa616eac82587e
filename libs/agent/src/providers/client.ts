import type { ModelReply, ModelRequest } from '../model.js';

/** A piece of an answer, as it arrives. What a listener throws cancels the request. */
export type PieceListener = (kind: 'text' | 'reasoning' | 'arguments', text: string) => void;

/** A request whose history and tools have been given the shape that every provider takes. */
export interface ClientRequest extends ModelRequest {
  readonly params: NonNullable<ModelRequest['params']>;
}

/** Speaks one API: it sends a request once, and reads the answer. All that APIs have in common is in `remoteModel`. */
export type Client = (request: ClientRequest, signal: AbortSignal, onPiece: PieceListener) => Promise<ModelReply>;
