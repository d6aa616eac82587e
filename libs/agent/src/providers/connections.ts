import { dispatcherFor } from '@turnlane/proxy';
import { buildConnector, Client, type Dispatcher } from 'undici';

/** A host that drops packets must not keep a turn from its fallback for long. */
const CONNECT_TIMEOUT_MS = 4000;

/** Shared, so that new connections resume a TLS session. */
const connect = buildConnector({ allowH2: false, timeout: CONNECT_TIMEOUT_MS });

const OPTIONS = { allowH2: false, keepAliveTimeout: 30_000 };

const idleByOrigin = new Map<string, Dispatcher[]>();

/**
 * Lends a connection, and closes it if its use fails. There is no cap: a call holds its connection for as long as the
 * model writes, so a cap would queue chats. undici's own pool scans every busy connection to find a free one, which with
 * thousands of calls open costs more than a call does.
 */
export async function withConnection(origin: string, use: (connection: Dispatcher) => Promise<void>): Promise<void> {
  const idle = idleByOrigin.get(origin) ?? [];
  idleByOrigin.set(origin, idle);
  const connection = idle.pop() ?? dispatcherFor(origin, OPTIONS) ?? new Client(origin, { ...OPTIONS, connect });
  try {
    await use(connection);
    idle.push(connection);
  } catch (error) {
    void connection.destroy();
    throw error;
  }
}
