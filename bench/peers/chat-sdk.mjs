import { join } from 'node:path';
import { startTestRedis } from '@turnlane/testing';
import { makeHome, startPeer } from './peer-process.mjs';

export async function startChatSdk(keep, { telegram, provider, webhook, signal }) {
  // Chat SDK acknowledges a message before it has stored it, so syncing every write would slow it for nothing.
  const redis = keep(await startTestRedis(['--appendfsync', 'everysec']));
  await startPeer(keep, {
    args: [join(import.meta.dirname, 'chat-sdk-bot.mjs')],
    home: await makeHome(keep),
    variables: {
      PORT: webhook.port,
      REDIS_URL: redis.url,
      TELEGRAM_URL: telegram.url,
      TELEGRAM_TOKEN: telegram.token,
      TELEGRAM_SECRET: telegram.webhookSecret,
      MODEL_URL: provider.baseUrl,
      MODEL_KEY: provider.apiKey,
    },
    urls: [webhook],
    signal,
  });
}
