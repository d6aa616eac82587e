import { randomUUID } from 'node:crypto';
import { addAbortListener } from 'node:events';
import IrcFramework from 'irc-framework';
import { isName, linesOf, toMessage } from './messages.js';

const NOT_CONNECTED = 'The bot is not connected to IRC.';
const CONFIRMATION_MS = 20_000;
const REFUSALS = ['no_such_nick', 'no_such_channel', 'cannot_send_to_channel', 'cannot_send_to_user'];

/** One stay on a server. When it ends, Turnlane listens again, here or on another replica. */
export class Connection {
  #client;
  #channels;
  #logger;
  #isRegistered = false;
  #lastSend = Promise.resolve();

  constructor({ host, tls = true, port = tls ? 6697 : 6667, nick, password, saslPassword }, channels, logger) {
    this.#channels = channels;
    this.#logger = logger;
    this.#client = new IrcFramework.Client({
      host,
      port,
      tls,
      rejectUnauthorized: true,
      nick,
      username: 'turnlane',
      gecos: 'Turnlane',
      version: 'Turnlane',
      password,
      // Left unset, the library would offer the server's password to SASL as well.
      account: saslPassword ? { account: nick, password: saslPassword } : {},
      sasl_disconnect_on_fail: true,
      auto_reconnect: false,
    });
  }

  /** Resolves once `signal` has ended it, and rejects if anything else did. */
  async run({ onConnected, onMessage }, signal) {
    const client = this.#client;
    const ended = Promise.withResolvers();
    const fail = (reason) => ended.reject(new Error(reason));
    client.on('registered', () => {
      for (const channel of this.#channels) client.join(channel);
      this.#isRegistered = true;
      onConnected();
    });
    client.on('message', (line) => {
      const message = toMessage(line, client);
      if (message) onMessage(message);
    });
    client.on('irc error', ({ error, channel, reason }) =>
      this.#logger.warn(`IRC says: ${reason}`, { error, channel }),
    );
    client.on('nick in use', ({ nick }) => fail(`The nick ${nick} is in use.`));
    client.on('nick invalid', ({ nick }) => fail(`The server refuses the nick ${nick}.`));
    client.on('socket close', (error) => fail(error ? error.message : 'The server closed the connection.'));

    const listener = addAbortListener(signal, () => ended.resolve());
    try {
      client.connect();
      await ended.promise;
    } finally {
      this.#isRegistered = false;
      listener[Symbol.dispose]();
      client.connection.end(client.rawString('QUIT'), true);
    }
  }

  nick() {
    if (!this.#isRegistered) throw new Error(NOT_CONNECTED);
    return this.#client.user.nick;
  }

  /** @returns {Promise<import('turnlane/plugin').SendOutcome>} */
  async say(target, { id, text }) {
    if (!isName(target)) return { kind: 'rejected', reason: 'The target is no nick or channel.' };
    // One at a time, so that a refusal belongs to the send that is waiting.
    return (this.#lastSend = this.#lastSend.then(() => this.#say(target, linesOf(text), id)));
  }

  /** IRC confirms nothing, but a server works in order: its answer to a PING comes after any refusal of the lines. */
  async #say(target, lines, messageId) {
    if (!this.#isRegistered) return { kind: 'retry', reason: NOT_CONNECTED };
    const [client, token] = [this.#client, randomUUID()];
    const { promise, resolve } = Promise.withResolvers();
    let outcome = { kind: 'sent', messageId };
    const listeners = Object.entries({
      'irc error': ({ error, nick, channel, reason }) => {
        if (REFUSALS.includes(error) && client.caseCompare(nick ?? channel, target))
          outcome = { kind: 'rejected', reason };
      },
      pong: ({ message }) => message === token && resolve(outcome),
      'socket close': () => resolve({ kind: 'unknown', reason: 'The connection closed.' }),
    });
    const timer = setTimeout(resolve, CONFIRMATION_MS, { kind: 'unknown', reason: 'The server did not confirm it.' });
    for (const [name, listener] of listeners) client.on(name, listener);

    for (const line of lines) client.say(target, line);
    client.ping(token);
    return promise.finally(() => {
      clearTimeout(timer);
      for (const [name, listener] of listeners) client.off(name, listener);
    });
  }
}
