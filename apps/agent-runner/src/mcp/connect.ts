import { addAbortListener } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool as RemoteTool,
  type Transport,
  UnsupportedProtocolVersionError,
  type VersionNegotiationMode,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Config } from '@turnlane/contracts';

export type ServerSettings = Config['mcp']['servers'][string];

export interface ServerListener {
  onTools(tools: readonly RemoteTool[]): void;
  onStderr(line: string): void;
}

/**
 * Connects in a revision of the protocol that the server speaks, and lists the tools, now and whenever the server says
 * that they have changed.
 */
export async function connect(
  settings: ServerSettings,
  listener: ServerListener,
  signal: AbortSignal,
): Promise<Client> {
  const open = (mode: VersionNegotiationMode): Promise<Client> => connectBy(mode, settings, listener, signal);
  const isLocal = settings.command !== undefined;
  // Asking a local server for its revisions starts it twice, and an older one may never answer, so that comes second.
  // A remote one is asked first, since only the newer revision may tell of changes. Some older ones answer with a 500.
  return open(isLocal ? 'legacy' : 'auto').catch((error: unknown) => {
    signal.throwIfAborted();
    if (isLocal && error instanceof ProtocolError) return open('auto');
    if (error instanceof SdkError && error.code === SdkErrorCode.EraNegotiationFailed) return open('legacy');
    throw error;
  });
}

async function connectBy(
  mode: VersionNegotiationMode,
  settings: ServerSettings,
  listener: ServerListener,
  signal: AbortSignal,
): Promise<Client> {
  const client = new Client(
    { name: 'turnlane', version: '1' },
    {
      versionNegotiation: { mode },
      listChanged: { tools: { onChanged: (_, tools) => tools && listener.onTools(tools) } },
    },
  );
  const transport = transportFor(settings, listener);
  // The library does not heed the signal while it negotiates.
  const watch = addAbortListener(signal, () => void transport.close());
  try {
    await client.connect(transport, { signal });
    listener.onTools((await client.listTools(undefined, { signal })).tools);
    return client;
  } catch (error) {
    await client.close();
    throw error;
  } finally {
    watch[Symbol.dispose]();
  }
}

/**
 * Whether a server turned a request away unread, as one does that has restarted and forgotten our session, or that now
 * speaks another revision.
 */
export function isSessionGone(error: unknown): boolean {
  if (error instanceof UnsupportedProtocolVersionError) return true;
  return error instanceof SdkHttpError && (error.status === 404 || error.status === 400);
}

function transportFor({ command, args, env, url, headers }: ServerSettings, listener: ServerListener): Transport {
  if (command === undefined) return new StreamableHTTPClientTransport(new URL(url!), { requestInit: { headers } });
  // The child gets `env`, and of our own environment only HOME, LOGNAME, PATH, SHELL, TERM and USER.
  const transport = new StdioClientTransport({ command, args: [...args], env, stderr: 'pipe' });
  createInterface(transport.stderr as Readable).on('line', (line) => listener.onStderr(line));
  return transport;
}
