import { type IncomingMessage, request as forward, type ServerResponse } from 'node:http';
import { connect } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { LoopbackServer } from './loopback-server.js';

const [USER, PASSWORD] = ['turnlane', 'proxy p@ssword'];
const AUTHORIZATION = `Basic ${btoa(`${USER}:${PASSWORD}`)}`;

/** An HTTP proxy that wants a password. It is the only way to the names that it is given, and it reaches no others. */
export class FakeProxy extends LoopbackServer {
  /** Each request's method and target, such as `CONNECT telegram.test:4000`. */
  readonly requests: string[] = [];
  readonly #targets = new Set<string>();
  readonly #tunnels = new Set<Duplex>();

  static start(): Promise<FakeProxy> {
    const proxy = new FakeProxy();
    proxy.server.on('connect', (request: IncomingMessage, socket: Duplex) => proxy.#tunnel(request, socket));
    return proxy.goOnline();
  }

  get urlWithPassword(): string {
    return this.url.replace('//', `//${USER}:${encodeURIComponent(PASSWORD)}@`);
  }

  /** Makes `hostname` lead to the loopback server at `url`, and returns that URL under its new name. */
  name(hostname: string, url: string): string {
    this.#targets.add(`${hostname}:${new URL(url).port}`);
    return url.replace('127.0.0.1', hostname);
  }

  /** Renames a fake, so that the addresses that it hands out have that name too. */
  hide<Fake extends LoopbackServer>(hostname: string, fake: Fake): Fake {
    return Object.defineProperty(fake, 'url', { value: this.name(hostname, fake.url) });
  }

  cutTunnels(): void {
    for (const socket of this.#tunnels) socket.destroy();
  }

  override stop(): Promise<void> {
    this.cutTunnels();
    return super.stop();
  }

  protected serve(
    { host, port, pathname, search }: URL,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const refusal = this.#refusal(request, host);
    if (refusal) return Promise.resolve(void response.writeHead(refusal).end());
    const { 'proxy-authorization': credentials, ...headers } = request.headers;
    const options = { host: '127.0.0.1', port, path: pathname + search, method: request.method, headers, agent: false };
    return new Promise((resolve, reject) => {
      const onward = forward(options, (answer) =>
        pipeline(answer, response.writeHead(answer.statusCode!, answer.headers), () => resolve()),
      );
      request.pipe(onward.on('error', (error) => (response.headersSent ? response.destroy() : reject(error))));
    });
  }

  #tunnel(request: IncomingMessage, near: Duplex): void {
    this.#tunnels.add(near.on('error', () => {}).on('close', () => this.#tunnels.delete(near)));
    const refuse = (status: number): void => void near.end(`HTTP/1.1 ${status} No\r\n\r\n`);
    const refusal = this.#refusal(request, request.url!);
    if (refusal) return refuse(refusal);
    const far = connect(Number(request.url!.split(':').at(-1)), '127.0.0.1', () => {
      near.write('HTTP/1.1 200 Connection established\r\n\r\n');
      pipeline(near, far.removeAllListeners('error'), near, () => {});
    }).on('error', () => refuse(502));
  }

  #refusal({ method, headers }: IncomingMessage, target: string): number | undefined {
    this.requests.push(`${method} ${target}`);
    if (headers['proxy-authorization'] !== AUTHORIZATION) return 407;
    return this.#targets.has(target) ? undefined : 403;
  }
}
