import type { AccountOf, Channel } from '@turnlane/contracts';

export const telegram: Channel<AccountOf<'telegram'>> = {
  id: 'telegram',
  label: 'Telegram',
  capabilities: {
    maxTextLength: 4096,
    dialect: 'telegram',
    threads: 'topic',
    nativeCommands: 'default',
    files: 'voice-notes',
    menuSendsText: true,
    redeliveryWindowMs: 24 * 60 * 60 * 1000,
    edits: true,
    typingLastsMs: 5000,
    rateLimit: {
      account: { messages: 30, perSeconds: 1 },
      direct: { messages: 1, perSeconds: 1 },
      group: { messages: 20, perSeconds: 60 },
    },
  },
  async connect(settings, host) {
    const { connectTelegram } = await import('./adapter.js');
    return connectTelegram(settings, host);
  },
};
