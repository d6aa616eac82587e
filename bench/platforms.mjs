import { randomUUID } from 'node:crypto';
import {
  FakeApplication,
  FakeBlueBubbles,
  FakeDiscord,
  FakeSignal,
  FakeSlack,
  FakeTeams,
  FakeWhatsApp,
} from '@turnlane/testing';

export const TELEGRAM_WEBHOOK_PATH = '/webhooks/telegram/default';
const OPEN = { dmPolicy: 'open', allowFrom: ['*'], rateLimit: false };

/** The real platforms keep connections open, and a new one for each send would be charged to the product. */
const startKeepingAlive = (fake) => Object.assign(fake, { connection: 'keep-alive' }).start();

/**
 * Each starts a fake platform, and resolves to:
 * - `fake`, and `channels`: the configuration that points the product at it
 * - `isListening()`, where the product has to connect first
 * - `conversationOf(chat)`: what the platform calls the chat with that number
 * - `say(chat, text)`: a user writes. Where that takes a webhook, it returns the request for the driver to post.
 */
export const PLATFORMS = {
  async slack() {
    const fake = await startKeepingAlive(new FakeSlack());
    const { apiRoot, botToken, signingSecret } = fake;
    return {
      fake,
      channels: { slack: { ...OPEN, accounts: { events: { apiRoot, botToken, signingSecret } } } },
      conversationOf: (chat) => `D${chat}`,
      say: (chat, text) => ({
        path: '/webhooks/slack/events',
        ...fake.eventRequest(fake.workspace.message(`D${chat}`, `U${chat}`, text)),
      }),
    };
  },

  async 'slack socket'() {
    const fake = await startKeepingAlive(Object.assign(new FakeSlack(), { botToken: 'xoxb-2-fake' }));
    const { apiRoot, botToken, appToken } = fake;
    return {
      fake,
      channels: { slack: { ...OPEN, accounts: { socket: { apiRoot, botToken, appToken } } } },
      isListening: () => fake.isConnected,
      conversationOf: (chat) => `D${chat}`,
      say: (chat, text) => fake.pushEvent(fake.workspace.message(`D${chat}`, `U${chat}`, text)),
    };
  },

  async discord() {
    const fake = await startKeepingAlive(new FakeDiscord());
    return {
      fake,
      channels: { discord: { ...OPEN, apiRoot: fake.apiRoot, token: fake.token } },
      isListening: () => fake.gateway.sequence > 0,
      conversationOf: String,
      say(chat, text) {
        fake.guild.messages.length = 0; // The fake searches them all for the nonce of each send.
        fake.say(String(chat), String(chat), text);
      },
    };
  },

  async whatsapp() {
    const fake = await FakeWhatsApp.start();
    return {
      fake,
      channels: { whatsapp: { ...OPEN, ...fake.account } },
      conversationOf: (chat) => `US.${chat}`,
      say: (chat, text) => ({
        path: '/webhooks/whatsapp/default',
        ...fake.webhook(fake.message({ id: `US.${chat}`, phone: `1555${chat}` }, text)),
      }),
    };
  },

  async signal() {
    const fake = await FakeSignal.start();
    return {
      fake,
      channels: { signal: { ...OPEN, apiRoot: fake.url, account: fake.bot.number } },
      isListening: () => fake.subscriberCount > 0,
      conversationOf: (chat) => fake.user(chat).uuid,
      say: (chat, text) => fake.deliver(fake.direct(fake.user(chat), text)),
    };
  },

  async imessage() {
    const fake = await FakeBlueBubbles.start();
    return {
      fake,
      channels: { imessage: { ...OPEN, apiRoot: fake.url, password: fake.password } },
      isListening: () => fake.queryCount > 0,
      conversationOf: (chat) => `iMessage;-;+1555${chat}`,
      say: (chat, text) => void fake.direct(`+1555${chat}`, text),
    };
  },

  async teams() {
    const fake = await FakeTeams.start();
    // One token serves every request: signing each would cost the fake more than a turn costs the product.
    const { headers } = await fake.webhook({});
    return {
      fake,
      channels: { msteams: { ...OPEN, ...fake.account } },
      conversationOf: (chat) => `a:${chat}`,
      say(chat, text) {
        const from = {
          ...fake.user,
          id: `29:${chat}`,
          aadObjectId: `00000000-0000-4000-8000-${String(chat).padStart(12, '0')}`,
        };
        const body = JSON.stringify(fake.message('personal', `a:${chat}`, text, { from }));
        return { path: '/webhooks/msteams/default', headers, body };
      },
    };
  },

  async http() {
    const fake = await FakeApplication.start();
    return {
      fake,
      channels: { http: { ...OPEN, ...fake.account } },
      conversationOf: String,
      say: (chat, text) => ({
        path: '/v1/messages',
        headers: { authorization: `Bearer ${fake.account.apiKey}`, 'idempotency-key': randomUUID() },
        body: JSON.stringify({ user: { id: String(chat) }, text }),
      }),
    };
  },
};

/** Telegram's fake comes with every stage. `webhook` makes the request for any update. */
export function telegramOf(fake) {
  const webhook = (update) => ({
    path: TELEGRAM_WEBHOOK_PATH,
    headers: { 'x-telegram-bot-api-secret-token': fake.webhookSecret },
    body: JSON.stringify(update),
  });
  return { fake, webhook, conversationOf: String, say: (chat, text) => webhook(fake.direct(chat, text)) };
}
