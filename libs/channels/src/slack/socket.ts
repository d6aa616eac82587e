import { addAbortListener } from 'node:events';
import { type Logger, LogLevel, SocketModeClient } from '@slack/socket-mode';
import { type AcceptEvents, type ChannelEvent, type ChannelHost, describeError } from '@turnlane/contracts';
import { routingDispatcher } from '@turnlane/proxy';
import type { Directory } from './directory.js';
import { readCommand, readEvent } from './events.js';

export interface SocketOptions {
  readonly apiRoot: string;
  readonly appToken: string;
  readonly directory: Directory;
  readonly host: ChannelHost;
}

interface Envelope {
  readonly type: string;
  readonly body: unknown;
  readonly ack: () => Promise<void>;
}

/** Slack replaces a connection every few hours. One that it ends sooner than this was refused, not replaced. */
const SHORTEST_CONNECTION_MS = 5000;
const OPEN_TIMEOUT_MS = 10_000;

/** The library would print each event, and the socket's address with its ticket. */
const SILENT: Logger = {
  debug() {},
  info() {},
  warn() {},
  error() {},
  setLevel() {},
  setName() {},
  getLevel: () => LogLevel.ERROR,
};

export async function listenOnSocket(options: SocketOptions, accept: AcceptEvents, signal: AbortSignal): Promise<void> {
  const receive = receiver(options, accept);
  while (!signal.aborted) {
    const openedAt = performance.now();
    await holdConnection(options, receive, signal);
    if (!signal.aborted && performance.now() - openedAt < SHORTEST_CONNECTION_MS) {
      throw new Error('Slack closed the socket at once. Check that Socket Mode is turned on for the app.');
    }
  }
}

/** Resolves when the connection ends. */
async function holdConnection(
  { apiRoot, appToken, host }: SocketOptions,
  receive: (envelope: Envelope) => void,
  signal: AbortSignal,
): Promise<void> {
  const client = new SocketModeClient({
    appToken,
    logger: SILENT,
    dispatcher: routingDispatcher({ allowH2: false, proxyTunnel: true }),
    // When the library reconnects by itself, a network error becomes an unhandled rejection and ends the process.
    autoReconnectEnabled: false,
    clientOptions: {
      slackApiUrl: apiRoot.replace(/\/?$/, '/'),
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
      timeout: OPEN_TIMEOUT_MS,
    },
  });
  const { promise: ended, resolve: end, reject: fail } = Promise.withResolvers<void>();
  const watch = addAbortListener(signal, () => end());
  client
    .on('slack_event', receive)
    .on('connected', () => host.noteConnected())
    .on('disconnected', end);
  client.start().catch((error: unknown) => {
    fail(new Error(`Slack opened no socket for the appToken (${describeError(error)}).`));
  });
  await ended.finally(() => {
    watch[Symbol.dispose]();
    void client.disconnect();
  });
}

/** Envelopes are read side by side, since a look-up may be slow, but reach `accept` in the order of their arrival. */
function receiver({ directory, host: { log } }: SocketOptions, accept: AcceptEvents): (envelope: Envelope) => void {
  let earlier: Promise<unknown> = Promise.resolve();
  return (envelope) => {
    const reading = Promise.allSettled([read(envelope, directory), earlier]);
    reading
      .then(([event]) => {
        if (event.status === 'rejected') throw event.reason;
        return accept([event.value]);
      })
      .then(() => envelope.ack())
      .catch((error: unknown) => log.warn({}, `A Slack event was not acknowledged: ${describeError(error)}`));
    // The results are let go of, or each would keep all before it alive.
    earlier = reading.then(() => {});
  };
}

async function read({ type, body }: Envelope, directory: Directory): Promise<ChannelEvent> {
  if (type === 'events_api') return readEvent(body, directory);
  if (type === 'slash_commands') return readCommand(body, directory);
  return { kind: 'ignored', detail: 'an unsupported kind of envelope' };
}
