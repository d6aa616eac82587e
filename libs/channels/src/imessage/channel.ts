import type { AccountOf, Channel } from '@turnlane/contracts';

export const imessage: Channel<AccountOf<'imessage'>> = {
  id: 'imessage',
  label: 'iMessage',
  capabilities: {
    // Apple states no limit.
    maxTextLength: 4000,
    dialect: 'plain',
    threads: 'none',
    nativeCommands: 'none',
    files: 'attachments',
    opensDirectChats: true,
    // A poll that died between storing a message and storing its cursor is repeated whenever ingress is back.
    redeliveryWindowMs: 7 * 24 * 60 * 60 * 1000,
    edits: false,
  },
  async connect(settings, host) {
    const { connectIMessage } = await import('./adapter.js');
    return connectIMessage(settings, host);
  },
};
