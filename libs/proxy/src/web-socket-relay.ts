import { addAbortListener, once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import type { Dispatcher } from 'undici';
import { dispatcherFor } from './dispatchers.js';

export interface WebSocketRelay {
  /** Where to connect in place of the server's own address. */
  readonly url: string;
  /** Why the server could not be reached, once that has been tried. */
  error?: unknown;
}

/**
 * Takes a WebSocket through the proxy for a library that accepts nothing but a URL. It listens on loopback for one
 * connection, until `signal` aborts, and leads only to `address`. Undefined if that address is reached directly.
 */
export async function relayWebSocket(address: string, signal: AbortSignal): Promise<WebSocketRelay | undefined> {
  const { origin, pathname, search } = new URL(address.replace(/^ws/, 'http'));
  const dispatcher = dispatcherFor(origin, { allowH2: false, proxyTunnel: true });
  if (!dispatcher) return undefined;

  const server = createServer((_, response) => response.writeHead(426).end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const relay: WebSocketRelay = { url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}${pathname}${search}` };
  addAbortListener(signal, () => {
    server.close();
    // This ends a handshake. An open socket has left the dispatcher, and is its user's to close.
    void dispatcher.destroy();
  });
  server.once('upgrade', (request: IncomingMessage, near: Duplex) => {
    server.close();
    near.on('error', () => {});
    join(request, near, dispatcher).catch((error: unknown) => {
      relay.error = error;
      near.destroy();
    });
  });
  return relay;
}

async function join({ url: path = '/', headers }: IncomingMessage, near: Duplex, far: Dispatcher): Promise<void> {
  const { host, connection, upgrade, ...handshake } = headers;
  const { socket, headers: answer } = await far.upgrade({ path, protocol: upgrade, headers: handshake });
  const lines = Object.entries(answer).map(([name, value]) => `${name}: ${String(value)}\r\n`);
  near.write(`HTTP/1.1 101 Switching Protocols\r\n${lines.join('')}\r\n`);
  // The client sees a failure on either side as a closed socket.
  pipeline(near, socket, near, () => {});
}
