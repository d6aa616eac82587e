import { addAbortListener } from 'node:events';
import { CloseCodes, DefaultWebSocketManagerOptions, WebSocketShard, WebSocketShardEvents } from '@discordjs/ws';
import type { SessionInfo } from '@discordjs/ws';
import { type APIGatewayBotInfo, GatewayIntentBits, type GatewayDispatchPayload } from 'discord-api-types/v10';
import type { Session } from './cursor.js';

export interface ConnectionOptions {
  readonly token: string;
  readonly gateway: APIGatewayBotInfo;
  /** Where to connect, whether to resume or to start. */
  readonly url: string;
  /** The session to resume. Without one, a new session is started. */
  readonly session: Session | undefined;
  readonly onDispatch: (dispatch: GatewayDispatchPayload) => void;
}

const { Guilds, GuildMessages, DirectMessages, MessageContent } = GatewayIntentBits;
const INTENTS = Guilds | GuildMessages | DirectMessages | MessageContent;
const OPENING_TIMEOUT_MS = 10_000;

/**
 * One connection to the gateway, and no more. Left to itself the library would reconnect from events that it has seen
 * but we have not stored, give a session up at a network error, and go on reconnecting after it was told to stop.
 */
export class Connection {
  /** Resolves to the close code. */
  readonly closed: Promise<number>;
  /** Whether the gateway was reached. */
  wasGreeted = false;
  /** The socket's last error. */
  error: Error | undefined;

  readonly #shard: WebSocketShard;
  #isOver = false;

  constructor({ token, gateway, url, session, onDispatch }: ConnectionOptions, signal: AbortSignal) {
    // The library's own copy runs ahead of what is durable, and serves only its heartbeats.
    let seen: SessionInfo | null = session
      ? { sessionId: session.id, resumeURL: url, sequence: session.sequence, shardId: 0, shardCount: 1 }
      : null;
    const timeouts = { handshakeTimeout: OPENING_TIMEOUT_MS, helloTimeout: OPENING_TIMEOUT_MS };
    const identity = { token, intents: INTENTS, gatewayInformation: { ...gateway, url }, shardCount: 1 };
    this.#shard = new WebSocketShard(
      {
        options: { ...DefaultWebSocketManagerOptions, ...timeouts, ...identity },
        // Each reconnection begins by asking for this, so never answering is what prevents them.
        retrieveSessionInfo: () => (this.#isOver ? new Promise(() => {}) : seen),
        updateSessionInfo: (_, info) => void (seen = info),
        waitForIdentify: () => Promise.resolve(),
      },
      0,
    );

    const { promise: closed, resolve } = Promise.withResolvers<number>();
    const watch = addAbortListener(signal, () => {
      this.#leave();
      resolve(CloseCodes.Resuming);
    });
    this.closed = closed.finally(() => watch[Symbol.dispose]());
    this.#shard
      .on(WebSocketShardEvents.Dispatch, (dispatch) => void (this.#isOver || onDispatch(dispatch)))
      .on(WebSocketShardEvents.Error, (error) => (this.error = error))
      .on(WebSocketShardEvents.SocketError, (error) => (this.error = error))
      .on(WebSocketShardEvents.Hello, () => {
        this.wasGreeted = true;
        if (this.#isOver) queueMicrotask(() => this.#leave());
      })
      .on(WebSocketShardEvents.Closed, (code) => {
        this.#isOver = true;
        resolve(code);
      });
    // Whatever makes this fail also closes the connection.
    this.#shard.connect().catch(() => {});
  }

  /** Closes with a code that keeps the session resumable. A socket that is still opening can only be left once open. */
  #leave(): void {
    this.#isOver = true;
    if (this.wasGreeted) void this.#shard.destroy({ code: CloseCodes.Resuming });
  }
}
