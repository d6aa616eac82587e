import type { Config } from '@turnlane/contracts';
import ipaddr from 'ipaddr.js';

export type AddressPolicy = Config['network']['ssrfPolicy'];

/** The rest of IPv6 is unassigned or special, and some of it embeds an IPv4 address. */
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
/** The one cloud metadata service that has an address in a public range. */
const AZURE_WIRE_SERVER = '168.63.129.16';

/** Whether a connection may be made to `address`, which `hostname` is or resolves to. */
export function mayConnect(hostname: string, address: string, policy: AddressPolicy): boolean {
  if (mayBeAnywhere(hostname, policy)) return true;

  const parsed = ipaddr.process(address);
  const isIn = (range: typeof GLOBAL_IPV6): boolean => parsed.kind() === range[0].kind() && parsed.match(range);
  if (policy.allowedCidrs.some((cidr) => isIn(ipaddr.parseCIDR(cidr)))) return true;
  if (parsed.range() !== 'unicast') return false;
  return parsed.kind() === 'ipv4' ? parsed.toString() !== AZURE_WIRE_SERVER : isIn(GLOBAL_IPV6);
}

/** Whether a proxy may be given the host of a URL as it is, so that the address behind it goes unchecked. */
export function mayProxyResolve(hostname: string, policy: AddressPolicy): boolean {
  const isAddress = ipaddr.isValid(hostname.replace(/^\[|\]$/g, ''));
  return !isAddress && (policy.trustProxy || mayBeAnywhere(hostname, policy));
}

function mayBeAnywhere(
  hostname: string,
  { dangerouslyAllowPrivateNetwork, hostnameAllowlist }: AddressPolicy,
): boolean {
  return (
    dangerouslyAllowPrivateNetwork || hostnameAllowlist.some((pattern) => matchesHost(pattern.toLowerCase(), hostname))
  );
}

function matchesHost(pattern: string, hostname: string): boolean {
  return pattern.startsWith('*.') ? hostname.endsWith(pattern.slice(1)) : hostname === pattern;
}
