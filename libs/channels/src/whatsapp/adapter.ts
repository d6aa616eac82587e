import type { AccountOf, ChannelAdapter, ChannelHost } from '@turnlane/contracts';
import { z } from 'zod';
import { GraphApi } from './graph-api.js';
import { download } from './media.js';
import { outboundCalls } from './outbound.js';
import { webhookReceiver } from './webhook.js';

const DEFAULT_API_ROOT = 'https://graph.facebook.com';

const numberSchema = z.object({ verified_name: z.string(), display_phone_number: z.string() });
const doneSchema = z.object({ success: z.literal(true) });

export function connectWhatsApp(settings: AccountOf<'whatsapp'>, host: ChannelHost): ChannelAdapter {
  const { apiRoot = DEFAULT_API_ROOT, accessToken = '', phoneNumberId = '', verifyToken, webhookUrl } = settings;
  const api = new GraphApi(apiRoot, accessToken, verifyToken);
  const path = `/${encodeURIComponent(phoneNumberId)}`;
  return {
    ...outboundCalls(api, path, host),
    webhook: webhookReceiver(settings, host),
    download: (attachment, signal) => download(api, attachment, signal),

    /** An app has one webhook address for all its numbers, unless a number is given its own. */
    async register(_commands, signal) {
      // Asking for the number shows a bad token before the first reply does.
      if (!webhookUrl) return void (await api.call({ method: 'GET', path }, numberSchema, signal));
      const configuration = { override_callback_uri: webhookUrl, verify_token: verifyToken };
      const body = JSON.stringify({ webhook_configuration: configuration });
      await api.call({ method: 'POST', path, body }, doneSchema, signal);
    },

    async probe(signal) {
      const number = await api.call({ method: 'GET', path }, numberSchema, signal);
      return `${number.verified_name} (${number.display_phone_number})`;
    },

    close: () => api.close(),
  };
}
