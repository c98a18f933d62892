/** Files in the layout that the LoopsBench harness writes. */

export const RUN_ID = '2026-01-05__09-00-00';
export const utc = (minute: number) =>
  new Date(Date.UTC(2026, 0, 5, 9, minute)).toISOString().replace('Z', '123+00:00');
/** The observer writes the host's own time, with no zone. This host is five and a half hours ahead. */
const local = (minute: number) => utc(minute + 330).slice(0, 19);
const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** As results.json has it. A log has `tests/` in front. */
const testId = (unit: string) => `test_unit_runner.py::test_unit[${unit}]`;
export const trialFolder = (task: string, attempt = 1, attempts = 1) =>
  `${task}/${task}.${attempt}-of-${attempts}.${RUN_ID}`;

/** pytest's output, given each unit's status. */
export function suiteLog(units: Record<string, string>) {
  const failed = Object.values(units).filter((status) => status === 'failed').length;
  const lines = Object.entries(units).map(([unit, status]) => `tests/${testId(unit)} ${status.toUpperCase()} [ 50%]`);
  const counts = `${failed > 0 ? `${failed} failed, ` : ''}${lines.length - failed} passed`;
  return [...lines, `===== ${counts} in 0.12s =====`, `__EXIT__${failed > 0 ? 1 : 0}`, ''].join('\n');
}

export function resultRow(task: string, units: Record<string, string>, more = {}, attempt = 1, attempts = 1) {
  const resolved = !Object.values(units).includes('failed');
  return {
    trial_name: trialFolder(task, attempt, attempts).split('/')[1],
    task_id: task,
    instruction: 'Build it.',
    is_resolved: resolved,
    failure_mode: 'none',
    final_test_results: {
      ...Object.fromEntries(Object.entries(units).map(([unit, status]) => [testId(unit), status])),
      __loopsbench_pytest_session_tail__: resolved ? 'passed' : 'failed',
    },
    total_input_tokens: 1200,
    total_output_tokens: 300,
    agent_started_at: utc(0),
    agent_ended_at: utc(20),
    test_ended_at: utc(21),
    ...more,
  };
}

export function runFiles(results, metadata = {}) {
  const about = { run_id: RUN_ID, agent_name: 'claude-code', model_name: 'anthropic/claude-x', ...metadata };
  return {
    'results.json': JSON.stringify({ results }, null, 4),
    'run_metadata.json': JSON.stringify(about, null, 4),
  };
}

/** Each round is `[the minute it ended, the slugs claimed so far, those left]`. */
export function roundHistory(rounds: [number, string[], string[]][]) {
  return jsonLines(
    rounds.map(([minute, claimed, left], index) => ({
      cycle_index: index + 1,
      timeout_sec: 600,
      failure_mode: 'none',
      progress_after: { completed_requirements: claimed, remaining_requirements: left },
      ts: utc(minute),
    })),
  );
}

/** The files under `regression/<task>/`, given the units' statuses by minute. */
export function observationFiles(home: string, snapshots: Record<number, Record<string, string>>) {
  const minutes = Object.keys(snapshots).map(Number);
  const history = [
    { ts: local(0), triggered: false, snapshot_id: null },
    ...minutes.map((minute) => ({ ts: local(minute), triggered: true, snapshot_id: `snap-${minute}` })),
  ];
  const logs = minutes.map((minute) => [
    `${home}/snapshot_runs/snap-${minute}/post-test.txt`,
    `# exit_code=1\n# --- stderr ---\n\n# --- stdout ---\n${suiteLog(snapshots[minute])}\n`,
  ]);
  return { [`${home}/observation_history.jsonl`]: jsonLines(history), ...Object.fromEntries(logs) };
}
