import type { Stop } from '../../../dags/steps.js';
import type { UpstreamVerdict } from '../../../traces/state/upstream.js';
import type { ResultRow } from './output-folder.js';
import type { Round } from './trial-folder.js';

const INFRASTRUCTURE = new Set([
  'dependency_infrastructure_error',
  'agent_auth_error',
  'agent_network_error',
  'agent_server_error',
  'agent_rate_limited',
]);

export function verdictOf({ is_resolved: resolved, failure_mode: mode }: ResultRow): UpstreamVerdict {
  return { resolved, reason: `as recorded, with failure_mode ${mode}` };
}

/** Why the trial says nothing of the agent, or `null` if it is to be scored. */
export function errorOf(row: ResultRow, rounds: Round[] | null): string | null {
  const { is_resolved: resolved, failure_mode: mode } = row;
  if (resolved) return null;
  // A suite that hangs or leaves no results has no verdict either, but that is the work's doing.
  const tested = resolved === false || row.test_ended_at !== null || ['test_timeout', 'parse_error'].includes(mode);
  // LoopsBench also says this of an agent that worked, and only left no trajectory.
  const worked =
    Boolean(row.total_input_tokens || row.total_output_tokens) || rounds?.some(({ claimed }) => claimed.length > 0);
  const failed = !tested || INFRASTRUCTURE.has(mode) || (mode === 'agent_startup_error' && !worked);
  return failed ? `LoopsBench could not complete the trial: ${mode}. See its run.log.` : null;
}

/** `null` where the files do not tell, or Pawl has no name for it: LoopsBench also stops when an agent crashes. */
export function stopOf(row: ResultRow, rounds: Round[] | null, limit: number | null): Stop | null {
  if (rounds?.at(-1)?.unclaimed === 0) return 'claimed';
  if (row.failure_mode === 'agent_timeout') return 'time';
  return rounds?.length === limit ? 'rounds' : null;
}

/** An agent that cannot count its tokens reports none, so two zeros are a count only for the oracle. */
export function tokensOf(
  row: ResultRow | null,
  agent: string | null,
): { inputTokens: number | null; outputTokens: number | null } {
  const counted = row && (agent === 'oracle' || row.total_input_tokens || row.total_output_tokens);
  return counted
    ? { inputTokens: row.total_input_tokens, outputTokens: row.total_output_tokens }
    : { inputTokens: null, outputTokens: null };
}
