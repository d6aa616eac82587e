import type { ChannelCapabilities } from '@turnlane/contracts';

export const capabilities: ChannelCapabilities = {
  maxTextLength: 4096,
  dialect: 'whatsapp',
  threads: 'none',
  nativeCommands: 'none',
  files: 'voice-notes',
  // Meta retries for 7 days.
  redeliveryWindowMs: 8 * 24 * 60 * 60 * 1000,
  edits: false,
  typingLastsMs: 25_000,
  rateLimit: {
    account: { messages: 80, perSeconds: 1 },
    // One message in 6 seconds, of which 45 may be sent in advance.
    direct: { messages: 45, perSeconds: 270 },
  },
};
