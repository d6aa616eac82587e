import type { AccountOf, ChannelHost, WebhookReceiver } from '@turnlane/contracts';
import { bodySignature } from '../body-signature.js';
import { parseJson, tooDeep } from '../json.js';
import { secretsMatch } from '../secrets.js';
import { noteAcceptance } from './acceptances.js';
import { noteLastMessage } from './last-messages.js';
import { readNotification } from './notification.js';

export function webhookReceiver(settings: AccountOf<'whatsapp'>, host: ChannelHost): WebhookReceiver {
  const { appSecret, verifyToken = '' } = settings;
  return {
    handshake({ 'hub.mode': mode, 'hub.verify_token': token, 'hub.challenge': challenge }) {
      const isGenuine = mode === 'subscribe' && secretsMatch(token, verifyToken);
      return isGenuine && typeof challenge === 'string' ? challenge : undefined;
    },

    ...bodySignature({ secret: appSecret, header: 'x-hub-signature-256', label: 'sha256=' }),

    async parse({ body }) {
      const json = parseJson(body.toString());
      const refusal = tooDeep(json);
      if (refusal) return [refusal];
      const readings = readNotification(json, settings);
      const acceptances = readings.filter((reading) => reading.kind === 'accepted');
      await Promise.all(acceptances.map((acceptance) => noteAcceptance(host, acceptance)));
      const events = readings.filter((reading) => reading.kind !== 'accepted');
      for (const event of events) if (event.kind === 'message') noteLastMessage(host, event.message);
      return events;
    },
  };
}
