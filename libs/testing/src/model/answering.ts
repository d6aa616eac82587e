import { randomBytes } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { TokenUsage } from '@turnlane/contracts';
import type { AnswerWriter } from './dialect.js';
import type { Answer, HttpFailure, Piece, Prompt } from './script.js';

const tokensIn = (text: string): number => Math.ceil(text.length / 4);

/** Both APIs put the same two fields under `error`. */
export function sendFailure(response: ServerResponse, failure: HttpFailure): void {
  const { status, type = status < 500 ? 'invalid_request_error' : 'api_error', message = 'Scripted failure' } = failure;
  response.writeHead(status, { 'content-type': 'application/json', ...failure.headers });
  response.end(JSON.stringify({ type: 'error', error: { type, message } }));
}

export async function sendAnswer(
  response: ServerResponse,
  writer: AnswerWriter,
  prompt: Prompt,
  answer: Answer,
): Promise<void> {
  if (typeof answer === 'object' && 'status' in answer) return sendFailure(response, answer);
  response.writeHead(200, { 'content-type': writer.contentType ?? 'text/event-stream; charset=utf-8' });
  response.write(writer.start());

  const input = prompt.messages.reduce((sum, { text }) => sum + tokensIn(text), tokensIn(prompt.system));
  let [text, reasoning] = ['', ''];
  let usage: TokenUsage | undefined;
  let stopReason: string | null | undefined;
  for await (const piece of piecesOf(answer)) {
    if (response.destroyed) return;
    if (typeof piece === 'string') {
      text += piece;
      response.write(writer.text(piece));
    } else if ('reasoning' in piece) {
      reasoning += piece.reasoning;
      response.write(writer.reasoning(piece.reasoning));
    } else if ('tool' in piece) {
      const { tool, args = {}, id = `call_${randomBytes(8).toString('hex')}` } = piece;
      response.write(writer.call(id, tool, typeof args === 'string' ? args : JSON.stringify(args)));
    } else if ('usage' in piece) {
      usage = piece.usage;
    } else if ('stop' in piece) {
      stopReason = piece.stop;
    } else {
      // The socket is dropped only once what came before has left, so that the caller sees it.
      if (piece.tear === 'reset') response.write(':\n\n', () => response.destroy());
      else response.end(piece.tear === 'error' ? writer.overloaded() : '');
      return;
    }
  }
  usage ??= { input, output: tokensIn(text) + tokensIn(reasoning), reasoning: tokensIn(reasoning), cached: 0 };
  response.end(writer.end(usage, stopReason));
}

function piecesOf(answer: Exclude<Answer, HttpFailure>): Iterable<Piece> | AsyncIterable<Piece> {
  const isSequence = typeof answer === 'object' && (Symbol.iterator in answer || Symbol.asyncIterator in answer);
  return isSequence ? answer : [answer];
}
