import type { AccountOf, Channel } from '@turnlane/contracts';

/** Within both of the short limits on one conversation: 7 in a second, and 60 in 30 seconds. */
const CONVERSATION_RATE = { messages: 7, perSeconds: 4 };

export const msteams: Channel<AccountOf<'msteams'>> = {
  id: 'msteams',
  label: 'Teams',
  capabilities: {
    // The whole activity may be 100 KB as UTF-16, and markup grows when Teams turns it into HTML.
    maxTextLength: 20_000,
    dialect: 'teams',
    threads: 'thread',
    nativeCommands: 'none',
    // Any other file takes a consent card, or Graph and SharePoint.
    files: 'images',
    opensDirectChats: true,
    redeliveryWindowMs: 25 * 60 * 60 * 1000,
    edits: true,
    typingLastsMs: 3000,
    rateLimit: { account: { messages: 50, perSeconds: 1 }, direct: CONVERSATION_RATE, group: CONVERSATION_RATE },
  },
  async connect(settings, host) {
    const { connectTeams } = await import('./adapter.js');
    return connectTeams(settings, host);
  },
};
