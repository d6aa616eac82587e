import { createHmac } from 'node:crypto';
import type { RawWebhook, WebhookReceiver } from '@turnlane/contracts';
import { secretsMatch } from './secrets.js';

type Headers = RawWebhook['headers'];
type Hmac = ReturnType<typeof createHmac>;
type Checks = Required<Pick<WebhookReceiver, 'verify' | 'verifyStream'>>;

interface Scheme {
  readonly secret: string | undefined;
  /** The header that holds `label` and then the HMAC-SHA256 in hex. */
  readonly header: string;
  readonly label: string;
  /** What is signed ahead of the body. Undefined refuses the request. */
  readonly preamble?: (headers: Headers) => string | undefined;
}

/** The checks of a platform that signs a webhook's raw body. */
export function bodySignature({ secret, header, label, preamble = () => '' }: Scheme): Checks {
  const begin = (headers: Headers): Hmac | undefined => {
    const signed = preamble(headers);
    return secret && signed !== undefined ? createHmac('sha256', secret).update(signed) : undefined;
  };
  const matches = (headers: Headers, hmac: Hmac | undefined): boolean =>
    hmac !== undefined && secretsMatch(headers[header], label + hmac.digest('hex'));

  return {
    verify: ({ headers, body }) => matches(headers, begin(headers)?.update(body)),
    async verifyStream(headers, body) {
      const hmac = begin(headers);
      if (hmac && headers[header]) for await (const chunk of body) hmac.update(chunk);
      return matches(headers, hmac);
    },
  };
}
