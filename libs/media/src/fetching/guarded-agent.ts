import { lookup } from 'node:dns/promises';
import { isIP, isIPv6 } from 'node:net';
import { proxyAgent, proxyFor } from '@turnlane/proxy';
import { Agent, buildConnector, Client, type Dispatcher } from 'undici';
import { type AddressPolicy, mayConnect, mayProxyResolve } from './address-policy.js';
import { BlockedError } from './refused-error.js';

type Connector = buildConnector.connector;

export interface Network {
  resolve(hostname: string): Promise<string[]>;
  proxyFor(origin: string | URL): URL | undefined;
  readonly connect: Connector;
}

const SYSTEM: Network = {
  resolve: async (hostname) =>
    (await lookup(hostname, { all: true, order: 'ipv4first' })).map(({ address }) => address),
  proxyFor,
  connect: buildConnector({}),
};

/**
 * Checks each connection as it is made, and connects to the very address that it checked. So neither a redirect nor a
 * name that resolves differently the second time gets round the policy. A proxy, too, is asked for that address.
 */
export function guardedAgent(policy: AddressPolicy, network = SYSTEM): Agent {
  async function addressOf(hostname: string): Promise<string> {
    const addresses = isIP(hostname) ? [hostname] : await network.resolve(hostname);
    const allowed = addresses.find((address) => mayConnect(hostname, address, policy));
    if (allowed) return allowed;
    throw new BlockedError(`${hostname} is not a public address, and network.ssrfPolicy makes no exception for it`);
  }

  function checkedClient(origin: string | URL, tunnel?: Connector): Client {
    const connect: Connector = (options, callback) => {
      addressOf(options.hostname)
        .then((address) => {
          const host = (isIPv6(address) ? `[${address}]` : address) + (options.port ? `:${options.port}` : '');
          // The address may be exempt where its name is not. A loopback address would mean the proxy's own machine.
          if (tunnel && network.proxyFor(`${options.protocol}//${host}`)) tunnel({ ...options, host }, callback);
          else network.connect({ ...options, hostname: address }, callback);
        })
        .catch((error: Error) => callback(error, null));
    };
    return new Client(origin, { connect });
  }

  function routeTo(origin: string | URL): Dispatcher {
    const proxy = network.proxyFor(origin);
    if (!proxy) return checkedClient(origin);
    if (mayProxyResolve(new URL(origin).hostname, policy)) return proxyAgent(proxy);
    return proxyAgent(proxy, { proxyTunnel: true }, (_, { connect }) => checkedClient(origin, connect));
  }

  return new Agent({ factory: routeTo });
}
