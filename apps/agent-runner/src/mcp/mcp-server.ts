import { setTimeout as sleep } from 'node:timers/promises';
import type { CallToolResult, Client, Tool as RemoteTool } from '@modelcontextprotocol/client';
import { MAX_TIMER_MS } from '@turnlane/agent';
import { describeError, type Log } from '@turnlane/contracts';
import { connect, isSessionGone, type ServerSettings } from './connect.js';
import { ToolWatch } from './tool-watch.js';

/** How long after its first attempt to connect a server may still hold up a turn. */
const START_WAIT_MS = 5000;
const CONNECT_TIMEOUT_MS = 60_000;
const RETRY_AFTER_MS = 5000;

/** This process's connection to one server, made again whenever it is needed and gone. */
export class McpServer {
  /** As last listed. They stay while the server is away, so that prompts do not change. */
  tools: readonly RemoteTool[] = [];
  /** Resolves once the tools are known, or there has been time enough. */
  readonly started: Promise<unknown>;
  readonly #closing = new AbortController();
  #connection: Promise<Client> | undefined;
  #catchUp: (() => Promise<void>) | undefined;
  #failedAt = -Infinity;

  constructor(
    readonly name: string,
    readonly settings: ServerSettings,
    private readonly log: Log,
  ) {
    this.started = Promise.race([this.#connected().catch(() => {}), sleep(START_WAIT_MS, undefined, { ref: false })]);
  }

  /** In the background, connects unless that has only just failed, and looks for changes that went unheard. */
  revive(): void {
    this.#catchUp?.().catch(() => {});
    if (!this.#connection && performance.now() - this.#failedAt > RETRY_AFTER_MS) this.#connected().catch(() => {});
  }

  async call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    // The client insists on a time limit, and the loop has its own.
    const callOn = (client: Client): Promise<CallToolResult> =>
      client.callTool({ name, arguments: args }, { signal, timeout: MAX_TIMER_MS });
    const client = await this.#connected();
    try {
      return await callOn(client);
    } catch (error) {
      if (!isSessionGone(error)) throw error;
      await client.close();
      return callOn(await this.#connected());
    }
  }

  async close(): Promise<void> {
    this.#closing.abort(new Error('It was removed from the configuration, or this runner is stopping.'));
    const client = await this.#connection?.catch(() => undefined);
    await client?.close();
  }

  #connected(): Promise<Client> {
    return (this.#connection ??= this.#connect().catch((cause: unknown) => {
      [this.#connection, this.#failedAt] = [undefined, performance.now()];
      const error = new Error(`The MCP server "${this.name}" cannot be reached: ${describeError(cause)}`, { cause });
      if (!this.#closing.signal.aborted) this.log.warn({ server: this.name }, error.message);
      throw error;
    }));
  }

  async #connect(): Promise<Client> {
    this.#closing.signal.throwIfAborted();
    const onTools = (tools: readonly RemoteTool[]): void => void (this.tools = tools);
    const client = await connect(
      this.settings,
      { onTools, onStderr: (line) => this.log.debug({ server: this.name }, line) },
      AbortSignal.any([this.#closing.signal, AbortSignal.timeout(CONNECT_TIMEOUT_MS)]),
    );
    const watch = new ToolWatch(client, onTools);
    this.#catchUp = () =>
      watch.catchUp().catch(async (error: unknown) => {
        if (isSessionGone(error)) await client.close();
        else this.log.debug({ server: this.name }, `Its tools could not be listed again: ${describeError(error)}`);
      });
    client.onclose = () => {
      // A second close of this client must not forget its successor.
      [client.onclose, this.#connection, this.#catchUp] = [undefined, undefined, undefined];
    };
    const revision = client.getNegotiatedProtocolVersion();
    this.log.info({ server: this.name, revision, tools: this.tools.length }, 'Connected to an MCP server');
    return client;
  }
}
