import { BlockList, isIP, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';

export interface Target {
  /** In lower case. An IPv6 address has no brackets. */
  hostname: string;
  port: number;
}

interface Rule {
  hostname: string;
  wildcard: boolean;
  /** `null` is any. */
  ports: number[] | null;
}

const WEB_PORTS = [80, 443];
const AUTHORITY = /^([\w.-]+|\[[\da-f:.]+\])(?::(\d+))?$/i;

/** This machine and its link, and the two cloud metadata services that are not link-local. */
const LOCAL_NETWORKS: [string, number][] = [
  ['0.0.0.0', 8],
  ['127.0.0.0', 8],
  ['169.254.0.0', 16],
  ['100.100.100.200', 32],
  ['::', 127],
  ['fe80::', 10],
  ['fd00:ec2::', 32],
];

/** Reads `host` or `host:port`. The port is 0 where none is given. */
export function parseAuthority(text: string): Target | null {
  const [, host, port] = AUTHORITY.exec(text) ?? [];
  if (!host || !URL.canParse(`http://${text}`) || Number(port) === 0) return null;
  return { hostname: new URL(`http://${host}`).hostname.replace(/^\[|[\].]$/g, ''), port: Number(port ?? 0) };
}

/** Says what is wrong with a value of `--allow-host`, if anything is. */
export function invalidAllowHost(pattern: string): string | null {
  return parseRule(pattern) ? null : `--allow-host takes host, host:port or *.domain, not "${pattern}".`;
}

/** How the patterns allow a target, if they do. `host:*` is a wildcard too, so a task's own list opens no local address. */
export function allowedBy(patterns: readonly string[], { hostname, port }: Target): 'name' | 'wildcard' | null {
  const rules = patterns
    .flatMap((pattern) => parseRule(pattern) ?? [])
    .filter(({ ports }) => ports?.includes(port) ?? true);
  const fitting = rules.filter((rule) =>
    rule.wildcard ? hostname.endsWith(`.${rule.hostname}`) : rule.hostname === hostname,
  );
  if (fitting.some((rule) => !rule.wildcard && rule.ports)) return 'name';
  return fitting.length > 0 ? 'wildcard' : null;
}

export function isLocalAddress(address: string): boolean {
  const family = (ip: string): 'ipv4' | 'ipv6' => (isIPv6(ip) ? 'ipv6' : 'ipv4');
  const local = new BlockList();
  for (const [network, bits] of LOCAL_NETWORKS) local.addSubnet(network, bits, family(network));
  for (const own of Object.values(networkInterfaces()).flat()) {
    if (own) local.addAddress(own.address, family(own.address));
  }
  return local.check(address, family(address));
}

function parseRule(pattern: string): Rule | null {
  const wildcard = pattern.startsWith('*.');
  const target = parseAuthority(pattern.replace(/^\*\.|:\*$/g, ''));
  if (!target || (wildcard && isIP(target.hostname))) return null;
  const ports = target.port ? [target.port] : pattern.endsWith(':*') ? null : WEB_PORTS;
  return { hostname: target.hostname, wildcard, ports };
}
