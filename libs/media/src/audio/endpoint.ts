import { describeError } from '@turnlane/contracts';
import { readCapped } from '../fetching/read-capped.js';

const HOSTED_URL = 'https://api.openai.com/v1';
const MAX_ANSWER_BYTES = 20 * 1024 * 1024;
const MAX_PROBLEM_LENGTH = 500;

/** A model behind OpenAI's API, or one that is compatible with it. */
export interface AudioEndpoint {
  readonly baseUrl?: string;
  readonly apiKey?: string;
  readonly model: string;
}

/** Posts a form, or anything else as JSON, and resolves to the body of a successful answer. */
export async function post(
  { baseUrl = HOSTED_URL, apiKey }: AudioEndpoint,
  path: string,
  content: FormData | object,
  signal: AbortSignal,
): Promise<Buffer> {
  const url = new URL(baseUrl);
  // `fetch` would refuse this too, but in words that quote the password.
  if (url.username || url.password) throw new Error('baseUrl holds a user name or password');
  url.pathname = url.pathname.replace(/\/?$/, path);
  // Node's `fetch` streams a form, and if it is aborted before that ends, it leaves a rejection that ends the process.
  const encoded = content instanceof FormData ? new Response(content) : Response.json(content);
  const { ok, status, body } = await fetch(url, {
    method: 'POST',
    headers: {
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
      'content-type': encoded.headers.get('content-type')!,
    },
    body: await encoded.arrayBuffer(),
    signal,
  }).catch((error: Error) => {
    signal.throwIfAborted();
    throw failure(`cannot reach ${url.host}: ${describeError(error.cause ?? error)}`, apiKey);
  });
  const bytes = body ? await readCapped(body, MAX_ANSWER_BYTES) : Buffer.alloc(0);
  if (!ok) throw failure(`${status} ${jsonIn<{ error: Error }>(bytes)?.error?.message ?? bytes.toString()}`, apiKey);
  return bytes;
}

/** Undefined if the answer is not JSON. */
export function jsonIn<Answer>(bytes: Buffer): Partial<Answer> | undefined {
  try {
    return JSON.parse(bytes.toString()) as Partial<Answer>;
  } catch {
    return undefined;
  }
}

/** Providers quote the key that they reject. */
function failure(problem: string, apiKey: string | undefined): Error {
  const safe = apiKey ? problem.replaceAll(apiKey, '[key]') : problem;
  return new Error(safe.replace(/\s+/g, ' ').slice(0, MAX_PROBLEM_LENGTH).toWellFormed());
}
