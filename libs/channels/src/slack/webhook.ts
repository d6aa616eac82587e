import type { RawWebhook, WebhookReceiver } from '@turnlane/contracts';
import { bodySignature } from '../body-signature.js';
import { parseJson, tooDeep } from '../json.js';
import type { Directory } from './directory.js';
import { envelopeSchema } from './event-schema.js';
import { readCommand, readEvent } from './events.js';

const MAX_AGE_SECONDS = 5 * 60;

export function webhookReceiver(directory: Directory, signingSecret: string): WebhookReceiver {
  return {
    ...bodySignature({ secret: signingSecret, header: 'x-slack-signature', label: 'v0=', preamble }),

    async parse(request) {
      const body = request.body.toString();
      if (isForm(request)) return [await readCommand(Object.fromEntries(new URLSearchParams(body)), directory)];
      const json = parseJson(body);
      return [tooDeep(json) ?? (await readEvent(json, directory))];
    },

    answer({ body }) {
      // Looking for the word first spares every message a second parse.
      if (!body.includes('"url_verification"')) return undefined;
      return envelopeSchema.safeParse(parseJson(body.toString())).data?.challenge;
    },
  };
}

/** Undefined for an old request, which may be a recording. */
function preamble(headers: RawWebhook['headers']): string | undefined {
  const signedAt = String(headers['x-slack-request-timestamp']);
  return Math.abs(Date.now() / 1000 - Number(signedAt)) <= MAX_AGE_SECONDS ? `v0:${signedAt}:` : undefined;
}

function isForm({ headers }: RawWebhook): boolean {
  return String(headers['content-type']).startsWith('application/x-www-form-urlencoded');
}
