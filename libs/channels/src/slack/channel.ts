import type { AccountOf, Channel } from '@turnlane/contracts';

export const slack: Channel<AccountOf<'slack'>> = {
  id: 'slack',
  label: 'Slack',
  capabilities: {
    maxTextLength: 4000,
    dialect: 'slack',
    threads: 'thread',
    nativeCommands: 'opt-in',
    nativeNames: { status: 'agentstatus' },
    files: 'attachments',
    opensDirectChats: true,
    // An app with Delayed Events turned on is retried hourly for a day.
    redeliveryWindowMs: 25 * 60 * 60 * 1000,
    edits: true,
    rateLimit: { direct: { messages: 1, perSeconds: 1 }, group: { messages: 1, perSeconds: 1 } },
  },
  async connect(settings, host) {
    const { connectSlack } = await import('./adapter.js');
    return connectSlack(settings, host);
  },
};
