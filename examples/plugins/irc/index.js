// IRC as a channel. The socket that receives must also send, so the channel declares `sendsThroughListener`.
import { Connection } from './connection.js';
import { Inbox } from './inbox.js';
import { isName } from './messages.js';

/** @type {import('turnlane/plugin').Plugin} */
export default function irc(api) {
  api.registerChannel({
    id: 'irc',
    label: 'IRC',
    keys: {
      host: { type: 'string', required: true },
      port: { type: 'integer' },
      tls: { type: 'boolean' },
      nick: { type: 'string', required: true },
      password: { type: 'secret' },
      saslPassword: { type: 'secret' },
      join: { type: 'list' },
    },
    capabilities: {
      maxTextLength: 350,
      dialect: 'plain',
      threads: 'none',
      nativeCommands: 'none',
      edits: false,
      redeliveryWindowMs: 0,
      // Servers drop a client that floods.
      rateLimit: { account: { messages: 1, perSeconds: 2 } },
      sendsThroughListener: true,
    },
    connect: async (account, host) => adapterFor(account, host, api.logger),
  });
}

/** @returns {import('turnlane/plugin').ChannelAdapter} */
function adapterFor(account, host, logger) {
  const { nick, join = [], groups } = account;
  const channels = [...new Set([...join, ...Object.keys(groups).filter((name) => name !== '*')])];
  const wrong = [nick, ...channels].find((name) => !isName(name));
  if (wrong !== undefined) throw new Error(`${JSON.stringify(wrong)} is not a name that IRC allows.`);

  const inbox = new Inbox(logger);
  let connection;
  return {
    listen(accept, signal) {
      connection = new Connection(account, channels, logger);
      const onMessage = (message) => inbox.add({ kind: 'message', message }, accept);
      return connection.run({ onConnected: () => host.noteConnected(), onMessage }, signal);
    },
    send: ({ conversationId }, part) => connection.say(conversationId, part),
    probe: async () => connection.nick(),
  };
}
