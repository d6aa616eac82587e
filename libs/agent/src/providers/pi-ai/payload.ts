import { mergeLayers } from '@turnlane/contracts';
import type { ClientRequest } from '../client.js';

/** Google documents this in place of a signature, for a call that one of its models did not make. */
const UNSIGNED = 'skip_thought_signature_validator';

interface GooglePayload {
  readonly contents: readonly {
    readonly parts?: { functionCall?: unknown; thoughtSignature?: string; text?: string }[];
    readonly role: string;
  }[];
  readonly config: { thinkingConfig?: unknown };
}

/** Adds to a request what the library has no option for. `leavesThinking` is set when the model is to choose its level. */
export function amendPayload(payload: object, api: string, { params }: ClientRequest, leavesThinking: boolean): object {
  if (api === 'google-generative-ai' || api === 'google-vertex') {
    const google = payload as GooglePayload;
    signForeignCalls(google);
    if (leavesThinking) google.config.thinkingConfig = { includeThoughts: true };
    return mergeLayers(payload, { config: inCamelCase(params.extra) });
  }
  if (api === 'bedrock-converse-stream')
    return Object.keys(params.extra).length > 0
      ? mergeLayers(payload, { additionalModelRequestFields: params.extra })
      : payload;
  // Nothing is stored at OpenAI, so its reasoning must come with the answer if it is to be sent back.
  const keepsReasoning = leavesThinking && api.endsWith('openai-responses');
  return { ...payload, ...(keepsReasoning && { include: ['reasoning.encrypted_content'] }), ...params.extra };
}

/** Gemini refuses a turn under way if the first call of any step in it has no signature, as after a fallback. */
function signForeignCalls({ contents }: GooglePayload): void {
  const turnStart = contents.findLastIndex(({ role, parts }) => role === 'user' && parts?.some(({ text }) => text));
  for (const { parts } of contents.slice(turnStart + 1)) {
    const call = parts?.find(({ functionCall }) => functionCall);
    if (call) call.thoughtSignature ??= UNSIGNED;
  }
}

function inCamelCase(fields: object): object {
  const rename = (name: string): string => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [rename(name), value]));
}
