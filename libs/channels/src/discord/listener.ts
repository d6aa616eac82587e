import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { type AcceptEvents, type ChannelHost, describeError, UserError } from '@turnlane/contracts';
import { relayWebSocket } from '@turnlane/proxy';
import { GatewayCloseCodes } from 'discord-api-types/v10';
import { z } from 'zod';
import { Connection } from './connection.js';
import { Cursor } from './cursor.js';
import { Directory, identify } from './directory.js';
import { type Arrival, Feed, type FeedOptions } from './feed.js';
import { identifyDelayMs } from './identify-pace.js';
import type { RestApi } from './rest-api.js';

const RECONNECT_PAUSE_MS = 250;
const MAX_BATCH = 500;

/** The first is how the library closes when Discord calls the session invalid. */
const SESSION_ENDERS = new Set<number>([
  1000,
  GatewayCloseCodes.NotAuthenticated,
  GatewayCloseCodes.InvalidSeq,
  GatewayCloseCodes.SessionTimedOut,
]);

const REFUSALS: Partial<Record<number, string>> = {
  [GatewayCloseCodes.AuthenticationFailed]:
    'Discord does not know this token: copy it again from the Developer Portal.',
  [GatewayCloseCodes.DisallowedIntents]: "Turn on the Message Content intent, on the Developer Portal's Bot page.",
  [GatewayCloseCodes.ShardingRequired]:
    'The bot is in over 2500 Discord servers, which is more than one account can serve.',
};

const gatewaySchema = z.object({
  url: z.url(),
  shards: z.int(),
  session_start_limit: z.object({
    total: z.int(),
    remaining: z.int(),
    reset_after: z.number(),
    max_concurrency: z.int(),
  }),
});

export async function listenOnGateway(
  api: RestApi,
  host: ChannelHost,
  accept: AcceptEvents,
  signal: AbortSignal,
): Promise<void> {
  try {
    const bot = await identify(api, signal);
    const cursor = await Cursor.load(host, bot.id);
    const options = { api, cursor, accept, directory: new Directory(bot, api), log: host.log };
    await cursor.keepSaved(async () => {
      for (; ; await sleep(RECONNECT_PAUSE_MS, undefined, { signal })) await holdConnection(options, host, signal);
    });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/** Resolves when a connection has ended in a way that the next one can mend. */
async function holdConnection(options: FeedOptions, host: ChannelHost, signal: AbortSignal): Promise<void> {
  const { api, cursor, log } = options;
  const { session } = cursor;
  const gateway = await api.call({ method: 'GET', path: '/gateway/bot' }, gatewaySchema, signal);
  const delayMs = session ? 0 : identifyDelayMs(gateway.session_start_limit);
  if (delayMs > 0) {
    log.warn({ delayMs }, "Many of the day's Discord sessions are used up, so the next one waits");
    await sleep(delayMs, undefined, { signal });
  }

  const feed = new Feed(options, signal);
  const arrivals = new PassThrough({ objectMode: true });
  const done = new AbortController();
  const ended = AbortSignal.any([signal, done.signal]);
  const url = session?.url ?? gateway.url;
  // The library takes no agent and ignores the global ones.
  const relay = await relayWebSocket(url, ended);
  const connection = new Connection(
    {
      token: api.token,
      gateway,
      url: relay?.url ?? url,
      session,
      onDispatch: (dispatch) => arrivals.write(feed.greet(dispatch)),
    },
    ended,
  );
  void connection.closed.then(() => arrivals.end());

  let wasLive = false;
  try {
    for await (const batch of inBatches(arrivals)) {
      await feed.store(batch);
      wasLive = true;
      host.noteConnected();
    }
  } finally {
    done.abort();
  }

  const code = await connection.closed;
  signal.throwIfAborted();
  const refusal = REFUSALS[code];
  if (refusal) throw new UserError(refusal);
  const isSessionOver = connection.wasGreeted && SESSION_ENDERS.has(code);
  if (isSessionOver) cursor.session = undefined;
  // The session's own host may be gone for good. The common one can resume it too, or else say that it is over.
  else if (session && !connection.wasGreeted) cursor.session = { ...session, url: gateway.url };
  if (wasLive || (session && isSessionOver)) return;
  throw new Error(
    `Discord's gateway closed with code ${code} (${describeError(relay?.error ?? connection.error ?? 'no reason given')}).`,
  );
}

/** Whatever has gathered while the last batch was being stored. */
async function* inBatches(arrivals: PassThrough): AsyncGenerator<Arrival[]> {
  for await (const first of arrivals) {
    const batch = [first as Arrival];
    while (batch.length < MAX_BATCH && arrivals.readableLength > 0) batch.push(arrivals.read() as Arrival);
    yield batch;
  }
}
