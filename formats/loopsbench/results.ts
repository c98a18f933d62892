import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { mean, passAtK } from '../../dags/statistics.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { upstreamResult } from './upstream-result.js';
import { usageOf } from '../../traces/results/usage.js';

/** One trial, with LoopsBench's names. */
interface Row {
  id: string;
  trial_name: string;
  task_id: string;
  instruction: string;
  is_resolved: boolean | null;
  failure_mode: string;
  final_test_results: Record<string, string> | null;
  total_input_tokens: number | null;
  total_output_tokens: number | null;
}

/** Writes LoopsBench's results.json, if the run has tasks of its. As there, it lists the trials that have ended. */
export async function writeUpstreamResults(run: RunFolder): Promise<void> {
  const trials = run.trials();
  const rows: Row[] = [];
  let wanted = false;
  for (const trial of trials) {
    const record = await run.trace(trial).read();
    run.release(trial);
    const { task, attempt } = record.header;
    if (task.format !== 'loopsbench') continue;
    wanted = true;
    const attempts = trials.filter((other) => other.startsWith(`trials/${task.id}/`)).length;
    if (record.standing.stop) rows.push(rowOf(record, `${task.id}.${attempt}-of-${attempts}.${basename(run.path)}`));
  }
  if (!wanted) return;

  const idsOf = (resolved: boolean): string[] =>
    rows.filter((row) => (row.is_resolved === true) === resolved).map((row) => row.task_id);
  const [resolved, unresolved] = [idsOf(true), idsOf(false)];
  await run.writeJson('results.json', {
    id: randomUUID(),
    results: rows,
    pass_at_k: passAtEachK(rows),
    n_resolved: resolved.length,
    n_unresolved: unresolved.length,
    resolved_ids: resolved,
    unresolved_ids: unresolved,
    accuracy: rows.length === 0 ? 0 : resolved.length / rows.length,
  });
}

function rowOf(record: TrialRecord, name: string): Row {
  const { task, imported } = record.header;
  const { resolved } = upstreamResult(record);
  const tests = resolved === null ? null : record.line.upstream!.tests;
  const { inputTokens, outputTokens } = imported ?? usageOf(record.calls);
  return {
    id: randomUUID(),
    trial_name: imported?.trial ?? name,
    task_id: task.id,
    // LoopsBench's reader requires the key, and a trace does not hold the text.
    instruction: '',
    is_resolved: resolved,
    failure_mode: imported?.failureMode ?? failureMode(record, resolved),
    final_test_results: tests?.size ? Object.fromEntries(tests) : null,
    total_input_tokens: inputTokens,
    total_output_tokens: outputTokens,
  };
}

function failureMode({ standing, line }: TrialRecord, resolved: boolean | null): string {
  if (resolved) return 'none';
  // LoopsBench files a failure of its own under this name too.
  if (standing.stop === 'error' || !line.upstream) return 'unknown_agent_error';
  if (resolved === null) return /timed out/.test(line.upstream.reason) ? 'test_timeout' : 'parse_error';
  return standing.stop === 'time' ? 'agent_timeout' : 'none';
}

/** For the k that LoopsBench reports: the powers of two from 2, and 5 and 10, up to the fewest attempts at a task. */
export function passAtEachK(rows: readonly Pick<Row, 'task_id' | 'is_resolved'>[]): Record<number, number> {
  const tasks = new Map<string, { attempts: number; successes: number }>();
  for (const { task_id: id, is_resolved: resolved } of rows) {
    const { attempts = 0, successes = 0 } = tasks.get(id) ?? {};
    tasks.set(id, { attempts: attempts + 1, successes: successes + Number(resolved === true) });
  }
  const tallies = [...tasks.values()];
  const fewest = tallies.length === 0 ? 0 : Math.min(...tallies.map(({ attempts }) => attempts));
  const ks = [5, 10].filter((k) => k <= fewest);
  for (let k = 2; k <= fewest; k *= 2) ks.push(k);
  return Object.fromEntries(
    ks.map((k) => [k, mean(tallies.map(({ attempts, successes }) => passAtK(attempts, successes, k)))!]),
  );
}
