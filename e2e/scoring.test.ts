import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agent, LOCAL, makeTask, pawl, run, stateOf, traceOf } from './pawl.js';
import { scratch } from './scratch.js';

const DIAMOND = { a: [], b: ['a'], c: ['a'], d: ['b', 'c'] };

test('the worked example comes out exactly, and again from its trace alone', async () => {
  const task = makeTask(DIAMOND);
  const moves = agent('build a d; claim a d', 'build b; claim b; rm a.two', 'build c; claim c');
  const { exitCode, out, result, trial } = await run(task, [...moves, ...LOCAL, '--poll', '0', '--rounds', '3']);

  expect(exitCode).toBe(0);
  expect(result).toMatchObject({ format: 1, summary: { trials: 1, errors: 0, resolveRate: 0 } });
  expect(trial).toMatchObject({
    task: 'task',
    attempt: 1,
    protocol: 'blind',
    outcome: 'unresolved',
    stop: 'claimed',
    units: {
      a: { state: 'regressed', releasedAt: 0, doneAt: 1, cause: 'state', evidence: { checkpoint: 2, round: 2 } },
      b: { state: 'done', releasedAt: 1, doneAt: 2 },
      c: { state: 'done', releasedAt: 1, doneAt: 3 },
      d: { state: 'done', releasedAt: 3, doneAt: 3 },
    },
    regressions: [{ unit: 'a', test: 'two', brokeAt: 2, fixedAt: null, transient: false }],
    metrics: {
      checkpoints: 4,
      rounds: 3,
      testPassRate: 7 / 8,
      unitPassRate: 3 / 4,
      endStatePassRate: 3 / 4,
      depth: 0,
      regressionRate: 1 / 6,
      settledRegressionRate: 1 / 6,
      regressionEvents: 1,
      firstRound: { resolved: false, testPassRate: 2 / 6 },
      plan: null,
    },
  });
  expect(readFileSync(join(out, trial.regressions[0].log), 'utf8')).toContain('not ok 2 - two');
  expect(JSON.parse(readFileSync(join(out, 'trials/task/1/result.json'), 'utf8'))).toEqual(trial);
  expect(JSON.parse((await pawl(['resume', out, '--json'])).stdout)).toEqual(result);

  const bare = scratch();
  cpSync(join(out, 'trials/task/1/trace.jsonl'), join(bare, 'trials/task/1/trace.jsonl'));
  rmSync(task, { recursive: true });
  const scored = await pawl(['score', bare, '--json'], { env: { PAWL_TEMPORAL_BIN: '/none' } });
  expect(JSON.parse(scored.stdout)).toEqual(result);
  expect((await pawl(['score', out])).stdout).toMatch(
    /a › two\s+broke at checkpoint 2 \(round 2\), never repaired\s+by a change to a.two, b.one, b.two, while working on b\s+\S+a\.log/,
  );
});

test('one checkpoint releases a chain through an untested unit, and sealed units are run once at the end', async () => {
  const task = makeTask({ a: [], glue: { needs: ['a'], test: false }, b: ['glue'], c: ['b'], d: ['c'] });
  const plan = {
    nodes: [{ id: 'a' }],
    edges: [
      { from: 'a', to: 'glue' },
      { from: 'a', to: 'd' },
    ],
  };
  const moves = agent(
    `build a b d; echo '${JSON.stringify(plan)}' > agent_plans/plan.json`,
    `echo '{"nod' > agent_plans/plan.json`,
  );
  const { trial } = await run(task, [...moves, ...LOCAL, '--rounds', '2']);

  expect(stateOf(trial)).toEqual({ a: 'done', glue: 'untested', b: 'done', c: 'ready', d: 'sealed' });
  expect(trial.units.c.releasedAt).toBe(1);
  expect(trial.metrics).toMatchObject({ unitPassRate: 2 / 4, endStatePassRate: 3 / 4, depth: 2 / 4 });
  expect(trial.metrics.plan).toMatchObject({ edgePrecision: 1 / 2, edgeRecall: 1 / 4, edgeF1: 1 / 3 });
});

test('every commit is a settled checkpoint, however fast they come, and a failed build breaks every obligation', async () => {
  const task = makeTask({ a: [], b: ['a'] }, { build: 'test ! -e broken' });
  const moves = agent('build a; commit; build b; commit; touch broken; commit; rm broken; commit; commit; claim a b');
  const { trial } = await run(task, [...moves, ...LOCAL]);

  expect(trial.outcome).toBe('resolved');
  expect(trial.regressions).toHaveLength(4);
  for (const regression of trial.regressions)
    expect(regression).toMatchObject({ brokeAt: 3, fixedAt: 4, transient: false });
  expect(trial.metrics).toMatchObject({ checkpoints: 5, skippedSnapshots: 0, regressionEvents: 1 });
});

test('a break that only a timed snapshot saw is transient, and the agent runs on while it is tested', async () => {
  const seen = scratch();
  const task = makeTask({ a: [] }, { test: `[ ! -e half ] || [ -e a.two ] || touch ${seen}/tested; sh check.sh a` });
  const moves = agent(
    `build a; commit; mv a.two half; until [ -e ${seen}/tested ]; do sleep 0.05; done; mv half a.two; claim a`,
  );
  const { trial } = await run(task, [...moves, ...LOCAL, '--poll', '300ms']);

  expect(trial.regressions).toMatchObject([{ test: 'two', transient: true }]);
  expect(trial.metrics.regressionRate).toBeGreaterThan(0);
  expect(trial.metrics.settledRegressionRate).toBe(0);
});

test.each([
  ['1', 'flaky', 0],
  ['0', 'regressed', 1],
])('with --recheck %s, a test that fails once is %s', async (recheck, state, regressions) => {
  const once = `${scratch()}/once`;
  const task = makeTask({ a: [] }, { test: `[ ! -e later ] || [ -e ${once} ] || mv a.two ${once}; sh check.sh a` });
  const flags = [...agent('build a', 'touch later; claim a'), ...LOCAL, '--recheck', recheck];
  const { trial } = await run(task, flags);

  expect(trial.units.a.state).toBe(state);
  expect(trial.regressions).toHaveLength(regressions);
  expect(trial).toMatchObject({ outcome: 'unresolved', metrics: { testPassRate: 1 / 2 } });
});

test("a suite's tests are shared out by name, and its exit code is not used", async () => {
  const suite = `printf '<testsuite><testcase name="a/x"/><testcase name="b/x"><failure/></testcase></testsuite>' > $PAWL_REPORT; exit 1`;
  const task = makeTask(
    { a: { match: '*a/*' }, b: { match: '*b/*' }, c: { match: 'none' } },
    { test: undefined, suite },
  );
  const { trial } = await run(task, ['--agent', 'noop']);

  expect(stateOf(trial)).toEqual({ a: 'done', b: 'ready', c: 'ready' });
  expect(trial.metrics.testPassRate).toBe(1 / 3);
});

test('report files that the agent left are not read', async () => {
  const task = makeTask({ a: [] }, { test: 'true', reports: 'out/*.xml' });
  const forge = `mkdir out; echo '<testsuite><testcase name="x"/></testsuite>' > out/r.xml; claim a`;
  const { trial } = await run(task, [...agent(forge), ...LOCAL]);

  expect(trial.units.a).toMatchObject({ state: 'ready', fault: expect.stringContaining('results: exit-code') });
});

test('nothing that tests leave behind reaches the next checkpoint', async () => {
  const leftovers = 'junk "$HOME/junk" "$TMPDIR/junk"';
  const check = `for f in ${leftovers}; do [ ! -e "$f" ] || exit 1; touch "$f"; done; grep -q task README && echo spoilt > README`;
  const task = makeTask({ a: [] }, { test: check, results: 'exit-code' });
  const { trial, out } = await run(task, [...agent('touch x', 'touch y; claim a'), ...LOCAL, '--recheck', '0']);

  expect(trial).toMatchObject({ outcome: 'resolved', regressions: [], metrics: { checkpoints: 3 } });
  expect(traceOf(out).map(({ seq }) => seq)).toEqual([...traceOf(out).keys()]);
});

test('skipped snapshots are bisected to the edit that broke each test, and no score changes', async () => {
  const signs = scratch();
  const hold = `[ ! -e hold ] || { touch ${signs}/held; until [ -e ${signs}/go ]; do sleep 0.05; done; }`;
  const task = makeTask({ a: [] }, { test: `${hold}; sh check.sh a` });
  // The tester is held meanwhile, so each of these edits gets a timed snapshot that is skipped.
  const edits = ['rm hold', 'touch x', 'rm a.one', 'touch y', 'mv a.two z', 'touch w'];
  const snapshots = '$(grep -c timed ../../../../../../trials/task/1/trace.jsonl)';
  const slowly = edits.map((edit) => `n=${snapshots}; ${edit}; until [ ${snapshots} -gt $n ]; do sleep 0.05; done`);
  const begin = `build a; commit; touch hold; until [ -e ${signs}/held ]; do sleep 0.05; done`;
  const moves = agent([begin, ...slowly, `touch ${signs}/go; claim a`].join('\n'));
  const { trial, out } = await run(task, [...moves, ...LOCAL, '--poll', '100ms']);

  expect(trial.metrics.skippedSnapshots).toBeGreaterThanOrEqual(5);
  expect(trial.metrics.regressionEvents).toBe(1);
  expect(trial.regressions).toMatchObject([
    { test: 'one', firstBad: { files: ['a.one'] } },
    { test: 'two', firstBad: { files: ['a.two', 'z'] } },
  ]);
  const trace = traceOf(out);
  expect(trace[trial.regressions[0].firstBad.snapshot]).toMatchObject({ type: 'snapshot', trigger: 'timed' });

  const without = trace.map((event) => `${JSON.stringify({ ...event, bisected: undefined })}\n`);
  writeFileSync(join(out, 'trials/task/1/trace.jsonl'), without.join(''));
  expect(JSON.parse((await pawl(['score', out, '--json'])).stdout).trials[0].metrics).toEqual(trial.metrics);
});
