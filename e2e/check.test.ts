import { appendFileSync, existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agent, inRepository, LOCAL, makeTask, pawl, run, taskFiles, until } from './pawl.js';
import { scratch } from './scratch.js';

const adds = (...files: string[]) => files.map((file) => `--- /dev/null\n+++ b/${file}\n@@ -0,0 +1 @@\n+x\n`).join('');
const gold = (...units: string[]) =>
  Object.fromEntries(units.map((unit) => [`gold/${unit}.diff`, adds(`${unit}.one`, `${unit}.two`)]));
const check = async (task: string) => {
  const { exitCode, stdout } = await pawl(['check', task, '--json', ...LOCAL]);
  return { exitCode, ...JSON.parse(stdout) };
};

test('each kind of fault is found where it was planted, and no lock is written', async () => {
  const coin = join(scratch(), 'coin');
  const task = makeTask(
    {
      sound: [],
      unsolvable: [],
      trivial: { test: 'echo 1..1; echo ok 1' },
      'not-discriminative': { needs: ['sound'], test: 'sh check.sh sound' },
      'missing-edge': { test: 'test -e sound.one && sh check.sh $PAWL_UNIT' },
      flaky: { test: `echo >> ${coin}; [ $(wc -l < ${coin}) != 3 ] || rm flaky.two; sh check.sh flaky` },
      'gold-does-not-apply': [],
    },
    {},
    {
      ...gold('sound', 'trivial', 'not-discriminative', 'missing-edge', 'flaky'),
      'gold/unsolvable.diff': adds('unsolvable.one'),
      'gold/gold-does-not-apply.diff': '--- a/sound.one\n+++ b/sound.one\n@@ -1 +1 @@\n-x\n+y\n',
    },
  );
  const { exitCode, faults } = await check(task);

  expect(exitCode).toBe(1);
  expect(faults).toHaveLength(6);
  for (const fault of faults)
    expect(fault).toMatchObject({ task: 'task', unit: fault.kind, message: expect.any(String) });
  expect(existsSync(join(task, 'pawl.lock.json'))).toBe(false);
});

test('an interrupted check resumes at the unit that it had reached, and then writes the lock', async () => {
  const testing = join(scratch(), 'testing');
  // It hangs once, when `b` is tested on the gold of `a` alone.
  const hang = `if [ -e a.one ] && [ ! -e b.one ] && [ ! -e ${testing} ]; then touch ${testing}; sleep 600; fi`;
  const task = makeTask({ a: [], b: { needs: ['a'], test: `${hang}; sh check.sh b` } }, {}, gold('a', 'b'));
  const checking = pawl(['check', task, ...LOCAL]);
  await until(() => existsSync(testing));
  checking.kill('SIGINT');
  const { exitCode, stderr } = await checking;
  expect([exitCode, existsSync(join(task, 'pawl.lock.json'))]).toEqual([130, false]);

  const folder = /pawl resume (\S+)/.exec(stderr)[1];
  const resumed = await pawl(['resume', folder, '--json']);
  expect([resumed.exitCode, JSON.parse(resumed.stdout)]).toEqual([
    0,
    { format: 1, faults: [], warnings: expect.any(Array), errors: [] },
  ]);
  expect(resumed.stderr.match(/^task: [ab]$/gm)).toEqual(['task: b']);
  expect(JSON.parse(readFileSync(join(task, 'pawl.lock.json'), 'utf8')).units).toEqual(
    ['a', 'b'].map((id) => ({ id, tests: ['one', 'two'] })),
  );
  expect(existsSync(folder)).toBe(false);
});

test('a patch that applies nowhere is the one fault', async () => {
  const { faults } = await check(makeTask({ a: [], b: ['a'] }, {}, { ...gold('b'), 'gold/a.diff': 'not a patch\n' }));
  expect(faults).toMatchObject([{ unit: 'a', kind: 'gold-does-not-apply' }]);
});

test("a lock fixes each unit's tests, moves with its task, and is not used once the task has changed", async () => {
  const task = makeTask(
    { a: [] },
    { test: 'if [ -e a.half ]; then echo 1..1; echo ok 1 - one; else sh check.sh a; fi' },
    gold('a'),
  );
  const half = [...agent('touch a.one a.half; claim a'), ...LOCAL];
  expect((await check(task)).exitCode).toBe(0);
  renameSync(task, `${task}-moved`);

  const locked = await run(`${task}-moved`, half);
  expect(locked.trial.units.a).toMatchObject({ state: 'ready', failingTests: ['two'] });
  expect(locked.stderr).not.toContain('lock');
  appendFileSync(`${task}-moved/hidden/check.sh`, '# edited\n');
  const stale = await run(`${task}-moved`, half);
  expect(stale.stderr).toMatch(/Stale lock.*task-moved/);
  expect(stale.trial.outcome).toBe('resolved');
});

test('a new task passes check as it stands, and is never written over another', async () => {
  const task = join(scratch(), 'new task');
  expect((await pawl(['init', task])).exitCode).toBe(0);
  expect(await check(task)).toMatchObject({ exitCode: 0, faults: [] });
  expect((await pawl(['init', task])).exitCode).toBe(2);
});

test('the JSON Schema has exactly the keys that the reader takes', async () => {
  const { properties } = JSON.parse(readFileSync(inRepository('docs/pawl.schema.json'), 'utf8'));
  const keysNamedFor = async (task) =>
    /The keys here are: (.*)\./
      .exec((await pawl(['check', task])).stderr)[1]
      .split(', ')
      .sort();
  const unknown = { zzzzzzzzzzzz: 'x' };
  expect(await keysNamedFor(makeTask({ a: [] }, unknown))).toEqual(Object.keys(properties).sort());
  expect(await keysNamedFor(makeTask({ a: unknown }))).toEqual(
    Object.keys(properties.units.additionalProperties.properties).sort(),
  );
});

test('a set runs without its unreadable task, and a dry run estimates from it', async () => {
  const tasks = scratch({
    ...taskFiles({ a: [] }, { agentTime: '1h' }, gold('a'), 'one'),
    ...taskFiles({ a: [] }, { agentTime: '30m' }, gold('a'), 'two'),
    ...taskFiles({ a: ['nothing'] }, {}, {}, 'broken'),
  });
  const { exitCode, stderr, result, out } = await run(tasks, ['--agent', 'oracle', '--exclude', 't*']);
  expect(exitCode).toBe(3);
  expect(stderr).toMatch(/^broken cannot be read.*pawl\.yaml:\d+/);
  expect(stderr.match(/No lock/g)).toHaveLength(1);
  expect(result.summary).toMatchObject({ trials: 2, errors: 1, resolveRate: 1 });

  const cwd = scratch();
  const flags = [
    '--agent',
    'codex',
    '--model',
    'gpt-4o',
    '--include',
    'one',
    '--include',
    'two',
    '--attempts',
    '2',
    '--max-trial-cost',
    '5',
  ];
  const dry = JSON.parse(
    (await pawl(['run', tasks, '--dry-run', '--estimate-from', out, '--json', ...flags], { cwd })).stdout,
  );
  expect(dry).toMatchObject({ trials: 4, most: { agentTimeMs: 3 * 3_600_000, cost: 20 }, estimate: { tasksSeen: 1 } });
  expect(dry.estimate.agentTimeMs).toBe(4 * result.trials[1].metrics.agentTimeMs);
  expect(existsSync(join(cwd, 'runs'))).toBe(false);
  expect(await pawl(['run', tasks, '--agent', 'noop', '--include', 'onw'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('"one"'),
  });
});
