import type { AccountOf, Channel } from '@turnlane/contracts';
import { publish } from '../publish.js';

const DAY_MS = 86_400_000;

/** The operator's own channel. Messages come in through the operator API, and clients fetch the replies from it. */
export const webchat: Channel<AccountOf<'webchat'>> = {
  id: 'webchat',
  label: 'WebChat',
  capabilities: {
    maxTextLength: 100_000,
    dialect: 'plain',
    threads: 'none',
    nativeCommands: 'none',
    redeliveryWindowMs: DAY_MS,
    edits: false,
    clientsFetchReplies: 'by-message',
    operatorsOnly: true,
  },
  connect: (_settings, host) => Promise.resolve({ send: (route, part) => publish(host, route, part) }),
};
