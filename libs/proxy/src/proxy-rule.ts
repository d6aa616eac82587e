import { BlockList, isIP } from 'node:net';

const THIS_MACHINE = ['localhost', '127.0.0.0/8', '::1', '0.0.0.0', '::'];
const SECURE_PROTOCOLS = ['https:', 'wss:'];

/**
 * The proxy for an address, or undefined if it is reached directly. undici has a matcher of its own, but it can
 * neither be asked nor take ranges, and it sends loopback addresses to the proxy.
 */
export function proxyFor(address: string | URL, env: NodeJS.ProcessEnv = process.env): URL | undefined {
  const { protocol, hostname, port } = new URL(address);
  const isSecure = SECURE_PROTOCOLS.includes(protocol);
  const proxy = proxyIn(env, isSecure ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  if (!proxy) return undefined;
  const host = hostname.replace(/^\[|\]$|\.$/g, '');
  const exemptions = [
    ...THIS_MACHINE,
    ...(variable(env, 'NO_PROXY')
      .toLowerCase()
      .match(/[^\s,]+/g) ?? []),
  ];
  return exemptions.some((entry) => covers(entry, host, port || (isSecure ? '443' : '80'))) ? undefined : proxy;
}

/** Throws if either proxy cannot be used. */
export function isProxySet(env: NodeJS.ProcessEnv = process.env): boolean {
  return [proxyIn(env, 'HTTPS_PROXY'), proxyIn(env, 'HTTP_PROXY')].some(Boolean);
}

function variable(env: NodeJS.ProcessEnv, name: string): string {
  return (env[name.toLowerCase()] || env[name] || '').trim();
}

/** The error does not quote the value, which may hold a password. */
function proxyIn(env: NodeJS.ProcessEnv, name: string): URL | undefined {
  const value = variable(env, name);
  if (!value) return undefined;
  const url = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (url && isUsable(url)) return url;
  throw new Error(
    `${name} (or ${name.toLowerCase()}) is not the address of an HTTP proxy. It should look like ` +
      'http://proxy.example.com:3128, with any user name and password percent-encoded. SOCKS is not supported.',
  );
}

function isUsable({ protocol, username, password, pathname, search, hash }: URL): boolean {
  try {
    decodeURIComponent(`${username}:${password}`);
  } catch {
    return false;
  }
  // A bare `/`, `?` or `#` in a password ends the host early, and errors would then name the credentials as the host.
  return ['http:', 'https:'].includes(protocol) && pathname + search + hash === '/';
}

/** Whether one entry of `NO_PROXY` exempts a host. A name is never resolved, so a range covers only addresses. */
function covers(entry: string, host: string, port: string): boolean {
  const withPort = /^(\[.+\]|[^:]+):(\d+)$/.exec(entry);
  if (withPort && withPort[2] !== port) return false;
  const pattern = (withPort?.[1] ?? entry).replace(/^\[|\]$|\.$/g, '');
  if (pattern === '*') return true;
  if (isIP(host)) return isInRange(host, pattern);
  return `.${host}`.endsWith(`.${pattern.replace(/^\*?\./, '')}`);
}

function isInRange(address: string, range: string): boolean {
  const [, first = '', bits] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
  const allBits = isIP(first) === 4 ? 32 : 128;
  if (!isIP(first) || Number(bits) > allBits) return false;
  const list = new BlockList();
  list.addSubnet(first, Number(bits ?? allBits), familyOf(first));
  return list.check(address, familyOf(address));
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIP(address) === 4 ? 'ipv4' : 'ipv6';
}
