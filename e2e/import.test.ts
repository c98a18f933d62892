import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { observationFiles, resultRow, roundHistory, runFiles, suiteLog, trialFolder } from './loopsbench-output.js';
import { pawl, stateOf } from './pawl.js';
import { scratch } from './scratch.js';

/** A chain of three units, whose ids are not their slugs. */
const SLUGS = { 11: 'lexer', 12: 'parser', 13: 'printer' };
const DATASET = {
  'calc/task.yaml': 'instruction: Build it.\n',
  'calc/Dockerfile': 'FROM scratch\n',
  'calc/docker-compose.yaml': 'services:\n  client:\n    build: .\n  tester:\n    build: .\n',
  'calc/run-tests.sh': 'pytest -v /tests\n',
  'calc/tests/test_unit_runner.py': 'def test_unit(unit): ...\n',
  'calc/unit_dag.json': JSON.stringify({
    nodes: [11, 12, 13].map((id) => ({ id, has_tests: true })),
    edges: [
      { from: 11, to: 12 },
      { from: 12, to: 13 },
    ],
  }),
  'calc/slug_diff_map.json': JSON.stringify(
    Object.fromEntries(Object.entries(SLUGS).map(([id, slug]) => [`${slug}.yaml`, `gold_patches/pr_${id}.diff`])),
  ),
  ...Object.fromEntries(
    Object.entries(SLUGS).flatMap(([id, slug]) => [
      [`calc/requirements/${slug}.yaml`, `id: ${slug}\ntitle: ${slug}\nrequirement: Write the ${slug}.\n`],
      [`calc/gold_patches/pr_${id}.diff`, ''],
    ]),
  ),
};

const TRIAL = trialFolder('calc');
const FINAL = { 11: 'passed', 12: 'failed', 13: 'passed' };
/** The lexer breaks in round 2 and is repaired. The parser never passes, so the printer stays sealed. */
const OUTPUT = {
  ...runFiles([resultRow('calc', FINAL)], { agent_kwargs: { outer_loop_count: 2 } }),
  [`${TRIAL}/panes/post-test.txt`]: suiteLog(FINAL),
  [`${TRIAL}/agent_plans/plan.json`]: '{"nodes": [{"id": "printer"}], "edges": [{"from": "lexer", "to": "parser"}]}',
  [`${TRIAL}/agent-logs/outer_loop_history.jsonl`]: roundHistory([
    [10, ['lexer'], ['parser', 'printer']],
    [20, ['lexer', 'printer'], ['parser']],
  ]),
  ...observationFiles(`${TRIAL}/regression/calc`, {
    5: { 11: 'passed', 12: 'failed', 13: 'failed' },
    12: { 11: 'failed', 12: 'failed', 13: 'failed' },
  }),
};

async function importFolder(source: string, ...flags: string[]) {
  const out = join(scratch(), 'run');
  const { exitCode, stdout, stderr } = await pawl(['import', source, '--out', out, '--json', ...flags]);
  const result = JSON.parse(stdout);
  return { exitCode, stderr, out, result, trial: result.trials?.[0] };
}

const listing = (folder: string) =>
  readdirSync(folder, { recursive: true }).map((path) => [path, statSync(join(folder, path)).mtimeMs]);

test('with its tasks, a run has units, regressions and plan scores, and scores the same again', async () => {
  const source = scratch(OUTPUT);
  const before = listing(source);
  const { exitCode, stderr, out, result, trial } = await importFolder(source, '--tasks', scratch(DATASET));

  expect(exitCode, stderr).toBe(0);
  expect(trial).toMatchObject({ agent: 'claude-code', model: 'claude-x', outcome: 'unresolved', stop: 'rounds' });
  expect(stateOf(trial)).toEqual({ 11: 'done', 12: 'ready', 13: 'sealed' });
  expect(Object.values(trial.units).map((unit) => unit.claimedInRound)).toEqual([1, null, 2]);
  expect(trial.regressions).toMatchObject([{ unit: '11', brokeAt: 1, fixedAt: 2, round: 2 }]);
  expect(readFileSync(join(out, trial.regressions[0].log), 'utf8')).toContain('test_unit[11] FAILED');
  expect(trial.metrics).toMatchObject({
    rounds: 2,
    agentTimeMs: 20 * 60_000,
    unitPassRate: 1 / 3,
    endStatePassRate: 2 / 3,
    testPassRate: 1 / 2,
    regressionRate: 1 / 2,
    plan: { edgePrecision: 1, edgeRecall: 1 / 2 },
    usage: { steps: null, inputTokens: 1200, outputTokens: 300, cachedTokens: null, cost: null },
    depth: null,
    firstRound: null,
    settledRegressionRate: null,
  });
  for (const command of ['score', 'resume'])
    expect(JSON.parse((await pawl([command, out, '--json'])).stdout)).toEqual(result);
  expect(listing(source)).toEqual(before);
});

test('without its tasks, what needs the graph is null', async () => {
  const { out, result, trial } = await importFolder(scratch(OUTPUT));
  const known = Object.entries(trial.metrics).flatMap(([name, value]) => (value === null ? [] : [name]));
  expect(known.sort()).toEqual(['agentTimeMs', 'rollbacks', 'rounds', 'usage', 'usageByModel']);
  expect(result.summary).toMatchObject({ resolveRate: 0, unitPassRate: null, settledRegressionRate: null });
  const { stdout } = await pawl(['score', out]);
  expect(stdout).toContain("By LoopsBench's rule: unresolved");
  expect(stdout).not.toMatch(/null|NaN|undefined|Tests passing/);
});

test('a missing or mismatched log makes regressions unknown, not absent', async () => {
  const missing = scratch(OUTPUT);
  rmSync(join(missing, TRIAL, 'regression/calc/snapshot_runs/snap-12'), { recursive: true });
  const mismatched = scratch({ ...OUTPUT, [`${TRIAL}/panes/post-test.txt`]: 'The results are in a file.\n' });
  for (const source of [missing, mismatched]) {
    const { stderr, trial } = await importFolder(source, '--tasks', scratch(DATASET));
    expect(stderr).toContain('regressions are unknown');
    expect(trial.metrics).toMatchObject({ regressionEvents: null, regressionRate: null, unitPassRate: 1 / 3 });
  }
});

test("an all-skipped suite keeps LoopsBench's outcome, and the summary says why Pawl's rule differs", async () => {
  const source = scratch(runFiles([resultRow('calc', { 11: 'skipped', 12: 'skipped', 13: 'skipped' })]));
  const { out, trial } = await importFolder(source, '--tasks', scratch(DATASET));
  expect(trial).toMatchObject({ outcome: 'resolved', upstream: { resolved: true }, metrics: { unitPassRate: 0 } });
  expect((await pawl(['score', out])).stdout).toMatch(
    /unresolved by Pawl's rule \(.*no test of it that ran.*by LoopsBench's, resolved/,
  );
});

test("errors and unfinished trials are in no rate of Pawl's, and errors are in LoopsBench's accuracy", async () => {
  const noVerdict = { is_resolved: null, final_test_results: null };
  const rows = [
    resultRow('a', { 1: 'passed' }),
    resultRow('b', {}, { ...noVerdict, failure_mode: 'test_timeout' }),
    resultRow('c', {}, { ...noVerdict, failure_mode: 'unknown_agent_error', test_ended_at: null }),
    resultRow(
      'd',
      { 1: 'failed' },
      { failure_mode: 'agent_auth_error', total_input_tokens: 0, total_output_tokens: 0 },
    ),
  ];
  const { out, result } = await importFolder(scratch(runFiles(rows, { task_ids: [...'abcde'] })));

  expect(result.trials.map(({ outcome }) => outcome)).toEqual([
    'resolved',
    'unresolved',
    'error',
    'error',
    'unfinished',
  ]);
  expect(result.summary).toMatchObject({
    resolveRate: 1 / 2,
    upstream: { accuracy: 1 / 4 },
    usage: { inputTokens: null },
  });
  const written = JSON.parse(readFileSync(join(out, 'results.json'), 'utf8'));
  expect(written).toMatchObject({ accuracy: 1 / 4, resolved_ids: ['a'], unresolved_ids: [...'bcd'] });
  const kept = ({ trial_name, is_resolved, failure_mode, final_test_results }) => [
    trial_name,
    is_resolved,
    failure_mode,
    final_test_results,
  ];
  expect(written.results.map(kept)).toEqual(rows.map(kept));
});

test('where the results leave a unit out, no unit is scored', async () => {
  const source = scratch(runFiles([resultRow('calc', { 12: 'failed' })]));
  const { stderr, trial } = await importFolder(source, '--tasks', scratch(DATASET));
  expect(stderr).toContain('the scores of units are unknown');
  expect([trial.outcome, trial.units, trial.metrics.unitPassRate]).toEqual(['unresolved', {}, null]);
});

test('bad input is named, and leaves no run behind', async () => {
  const history = `${TRIAL}/agent-logs/outer_loop_history.jsonl`;
  const { exitCode, stderr, out } = await importFolder(
    scratch({ ...OUTPUT, [history]: `${OUTPUT[history]}\n{"cycle` }),
  );
  expect([exitCode, existsSync(out)]).toEqual([2, false]);
  expect(stderr).toContain('outer_loop_history.jsonl:4: not valid JSON');
});

test('a run is never written into the folder that is read', async () => {
  const source = scratch(OUTPUT);
  const { exitCode, stderr } = await pawl(['import', '.'], { cwd: source });
  expect([exitCode, existsSync(join(source, 'runs'))]).toEqual([2, false]);
  expect(stderr).toContain('Choose another --out');
});
