import type { IncomingHttpHeaders } from 'node:http';
import type { TokenUsage } from '@turnlane/contracts';
import type { ModelApi, Prompt } from './script.js';

/** Writes one answer. Each method returns what to send for its step. */
export interface AnswerWriter {
  /** Default: server-sent events. */
  readonly contentType?: string;
  start(): string;
  text(text: string): string;
  reasoning(text: string): string;
  call(id: string, name: string, json: string): string;
  overloaded(): string;
  end(usage: TokenUsage, stopReason?: string | null): string;
}

/** How one API's requests are read and its answers written. */
export interface Dialect {
  readonly api: ModelApi;
  keyIn(headers: IncomingHttpHeaders): unknown;
  /** Throws on a request that the real API would refuse. */
  read(body: unknown): Prompt;
  writer(prompt: Prompt, body: unknown): AnswerWriter;
}

export function demand(condition: unknown, complaint: string): asserts condition {
  if (!condition) throw new Error(complaint);
}

/** Arguments come in fragments that are not JSON on their own. */
export function halves(json: string): string[] {
  const middle = Math.floor(json.length / 2);
  return [json.slice(0, middle), json.slice(middle)];
}

const SIGNATURES: Readonly<Record<string, string>> = {
  'image/png': '\x89PNG',
  'image/jpeg': '\xff\xd8\xff',
  'image/gif': 'GIF8',
  'image/webp': 'RIFF',
};

export function decodeImage(type = '', base64 = ''): Buffer {
  const bytes = Buffer.from(base64, 'base64');
  demand(
    type in SIGNATURES && bytes.toString('latin1', 0, 4).startsWith(SIGNATURES[type]!),
    `the image is not ${type}`,
  );
  return bytes;
}
