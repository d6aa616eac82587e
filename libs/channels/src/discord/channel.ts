import type { AccountSettings, Channel } from '@turnlane/contracts';

export const discord: Channel<AccountSettings> = {
  id: 'discord',
  label: 'Discord',
  capabilities: {
    maxTextLength: 2000,
    dialect: 'discord',
    threads: 'thread',
    nativeCommands: 'default',
    nativeNames: { tts: 'voice' },
    files: 'attachments',
    opensDirectChats: true,
    // Also how far back missed messages are fetched, so that any which come twice are still known.
    redeliveryWindowMs: 24 * 60 * 60 * 1000,
    edits: true,
    typingLastsMs: 10_000,
    rateLimit: {
      account: { messages: 50, perSeconds: 1 },
      direct: { messages: 5, perSeconds: 5 },
      group: { messages: 5, perSeconds: 5 },
    },
  },
  async connect(settings, host) {
    const { connectDiscord } = await import('./adapter.js');
    return connectDiscord(settings, host);
  },
};
