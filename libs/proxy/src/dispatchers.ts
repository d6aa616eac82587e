import { Agent, type buildConnector, type Dispatcher, Pool, ProxyAgent } from 'undici';
import { isProxySet, proxyFor } from './proxy-rule.js';

/** The time that undici gives a direct connection. It would wait five minutes for a proxy to open a tunnel. */
const TUNNEL_TIMEOUT_MS = 10_000;

/** An https address is always reached through a tunnel, and an http address only with `proxyTunnel`. */
export type ProxyOptions = Omit<ProxyAgent.Options, 'uri' | 'factory'>;

type Connector = buildConnector.connector;
type PoolOptions = Pool.Options & { readonly connect: Connector };

export function proxyAgent(
  proxy: URL,
  options: ProxyOptions = {},
  poolOf = (origin: string | URL, given: PoolOptions): Dispatcher => new Pool(origin, given),
): Dispatcher {
  return new ProxyAgent({
    uri: proxy.href,
    clientFactory: (origin, own) => new Pool(origin, { ...own, headersTimeout: TUNNEL_TIMEOUT_MS }),
    // Without a tunnel, undici would leave our limits and timeouts out.
    factory: (origin, own) =>
      poolOf(origin, { ...options, ...own, connect: namingRefusals((own as PoolOptions).connect) }),
    ...options,
  });
}

/** undici calls a refused tunnel an abort, of which `fetch` would say only that the request was cancelled. */
function namingRefusals(connect: Connector): Connector {
  return (target, callback) =>
    connect(target, (error, socket) => {
      if (error) callback(error.name === 'AbortError' ? new Error(error.message) : error, null);
      else callback(null, socket);
    });
}

/** Stands in for a `Pool` or `Client` of one origin. Undefined if that origin is reached directly. */
export function dispatcherFor(origin: string, options: ProxyOptions): Dispatcher | undefined {
  const proxy = proxyFor(origin);
  return (
    proxy &&
    proxyAgent(proxy, options).compose((dispatch) => (request, handler) => dispatch({ ...request, origin }, handler))
  );
}

/** Chooses a route for each request, so a redirect gets its own. Undefined if no proxy is set. */
export function routingDispatcher(options: ProxyOptions = {}): Dispatcher | undefined {
  if (!isProxySet()) return undefined;
  const agents = new Map<string, Dispatcher>();
  return new Agent(options).compose((direct) => (request, handler) => {
    const proxy = proxyFor(request.origin!);
    if (!proxy) return direct(request, handler);
    const agent = agents.get(proxy.href) ?? proxyAgent(proxy, options);
    agents.set(proxy.href, agent);
    return agent.dispatch(request, handler);
  });
}
