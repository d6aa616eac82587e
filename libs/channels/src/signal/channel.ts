import type { AccountOf, Channel } from '@turnlane/contracts';

export const signal: Channel<AccountOf<'signal'>> = {
  id: 'signal',
  label: 'Signal',
  capabilities: {
    maxTextLength: 2000,
    dialect: 'signal',
    threads: 'none',
    nativeCommands: 'none',
    // Signal's own voice notes are AAC, so Ogg/Opus goes as a file.
    files: 'attachments',
    // The bridge replays nothing, but a sender's device may send again.
    redeliveryWindowMs: 24 * 60 * 60 * 1000,
    // A message takes only ten edits, too few for a preview.
    edits: false,
    typingLastsMs: 15_000,
  },
  async connect(settings, host) {
    const { connectSignal } = await import('./adapter.js');
    return connectSignal(settings, host);
  },
};
