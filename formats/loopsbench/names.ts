import { AGENTS } from '../../agents/registry.js';

/** The providers whose models Pawl's gateway finds by name alone. */
const KNOWN_PROVIDER = /^(anthropic|openai|gemini|google)\//i;

/** Pawl's agent for one of LoopsBench's, or `null` if it has none. */
export function agentNamed(upstream: string): string | null {
  const name = upstream.toLowerCase().replaceAll('_', '-');
  return AGENTS.some((agent) => agent.name === name) ? name : null;
}

/** LoopsBench writes `provider/model`. Any other prefix stays, since it may be part of the name at a proxy. */
export function modelNamed(upstream: string): string {
  return upstream.replace(KNOWN_PROVIDER, '');
}

export const DEFAULT_ROUNDS = 3;

/** An `outer_loop_count` as `--rounds`, where 0 is no limit; `null` if it is no count. */
export function roundsOf(count: string): number | null {
  if (/^(unlimited|unbounded|inf|none|no-limit)$/i.test(count.trim())) return 0;
  return /^[-+]?\d{1,6}(\.0*)?$/.test(count.trim()) ? Math.max(0, Number(count)) : null;
}
