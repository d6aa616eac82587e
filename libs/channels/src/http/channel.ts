import type { AccountOf, Channel } from '@turnlane/contracts';

/** An application is the chat platform: it posts its users' messages, and fetches the replies or has them posted back. */
export const http: Channel<AccountOf<'http'>> = {
  id: 'http',
  label: 'HTTP',
  capabilities: {
    maxTextLength: 100_000,
    dialect: 'markdown',
    threads: 'thread',
    nativeCommands: 'none',
    redeliveryWindowMs: 24 * 60 * 60 * 1000,
    edits: false,
    clientsFetchReplies: 'as-stream',
  },
  async connect(settings, host) {
    const { connectApplication } = await import('./adapter.js');
    return connectApplication(settings, host);
  },
};
