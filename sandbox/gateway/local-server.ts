import { BlockList, isIP } from 'node:net';
import type { HostEnv, Provider } from './types.js';
import { findUpstream } from './upstreams.js';

const PRIVATE_NETWORKS = [
  ...['0.0.0.0/8', '127.0.0.0/8', '10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '169.254.0.0/16', '100.64.0.0/10'],
  ...['::/127', 'fc00::/7', 'fe80::/10'],
];
/** A name without a dot, or in a domain that only a private network resolves. */
const PRIVATE_NAME = /^[^.]+$|\.(localhost|local|localdomain|internal|lan|svc|home\.arpa|ts\.net)$/;

/** Whether a provider's calls go to this machine or a private network. The address decides, and nothing is looked up. */
export function isLocalServer(provider: Provider, hostEnv: HostEnv): boolean {
  const upstream = findUpstream(provider, hostEnv);
  if (typeof upstream === 'string') return false;
  const host = upstream.baseUrl.hostname.replace(/^\[|[\].]$/g, '');
  if (!isIP(host)) return PRIVATE_NAME.test(host);
  const networks = new BlockList();
  for (const [address = '', bits] of PRIVATE_NETWORKS.map((network) => network.split('/'))) {
    networks.addSubnet(address, Number(bits), familyOf(address));
  }
  return networks.check(host, familyOf(host));
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIP(address) === 6 ? 'ipv6' : 'ipv4';
}
