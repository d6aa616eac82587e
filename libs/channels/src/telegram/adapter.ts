import { type ChannelHost, UserError } from '@turnlane/contracts';
import type { AccountOf, ChannelAdapter } from '@turnlane/contracts';
import { BotApi } from './bot-api.js';
import { publishCommands } from './command-menu.js';
import { download } from './files.js';
import { askUsername, identifyBot } from './identity.js';
import { outboundCalls } from './outbound.js';
import { poll } from './poll.js';
import { registerWebhook, webhookReceiver } from './webhook.js';

const DEFAULT_API_ROOT = 'https://api.telegram.org';
const BOT_TOKEN = /^\d+:[\w-]+$/;
const WEBHOOK_SECRET = /^[\w-]{1,256}$/;

export function connectTelegram(settings: AccountOf<'telegram'>, host: ChannelHost): ChannelAdapter {
  const { accountId, botToken = '', apiRoot = DEFAULT_API_ROOT, webhookUrl, webhookSecret = '' } = settings;
  if (!BOT_TOKEN.test(botToken)) {
    throw new UserError(`Telegram account "${accountId}" needs a botToken from @BotFather, shaped like 123456:AbC-dE.`);
  }
  if (webhookUrl && !WEBHOOK_SECRET.test(webhookSecret)) {
    throw new UserError(
      `Telegram account "${accountId}" has a webhookUrl, so it needs a webhookSecret of 1 to 256 letters, digits, ` +
        `"_" or "-". Without one, anybody could post messages in any user's name.`,
    );
  }

  const api = new BotApi(apiRoot, botToken);
  const bot = identifyBot(api);
  return {
    ...outboundCalls(api),
    ...(webhookUrl
      ? { webhook: webhookReceiver(bot, webhookSecret) }
      : { listen: (accept, signal) => poll({ api, bot, host }, accept, signal) }),
    async register(commands, signal) {
      if (webhookUrl) await registerWebhook(api, webhookUrl, webhookSecret, signal);
      await publishCommands(api, commands, signal);
    },
    download: (attachment, signal) => download(api, attachment, signal),
    probe: async (signal) => `@${await askUsername(api, signal)}`,
    close: () => api.close(),
  };
}
