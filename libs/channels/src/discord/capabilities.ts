import type { ChannelCapabilities } from '@turnlane/contracts';

export const capabilities: ChannelCapabilities = {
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
};
