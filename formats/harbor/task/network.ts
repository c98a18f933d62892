import type { NetworkToml } from './schema.js';
import type { Network } from './spec.js';

/** The network of the first of these tables that sets one, or else `usual`. */
export function networkOf(tables: NetworkToml[], usual: Network): Network {
  const policy = tables.find(({ network_mode }) => network_mode);
  if (!policy) return { online: usual.online, allowHosts: usual.allowHosts };
  const { network_mode: mode, allowed_hosts: hosts = [] } = policy;
  return { online: mode === 'public', allowHosts: mode === 'allowlist' && hosts.length > 0 ? hosts : undefined };
}
