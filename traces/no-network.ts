/** How curl, wget, apt, pip, uv, npm, Go and Maven say that they have no network, and how Pawl's proxy refuses a host. */
const NO_NETWORK =
  /could not resolve host|unable to resolve host address|temporary failure (resolving|in name resolution)|network is unreachable|EAI_AGAIN|dial tcp: lookup|UnknownHostException|--tester-allow-host/i;

export const GIVE_TESTER_NETWORK =
  'The tests need --tester-network open, or --tester-allow-host HOST for each host, and this machine must reach those hosts.';

export function showsNoNetwork(output: string): boolean {
  return NO_NETWORK.test(output);
}
