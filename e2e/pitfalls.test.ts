import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { needs, needsBubblewrap } from './needs.js';
import { agent, LOCAL, makeTask, processesWith, roundFile, run, stateOf } from './pawl.js';

// Faults that other harnesses have had. Those of test names and output are tested beside the readers.

const nodeTask = (body: string) =>
  makeTask(
    { a: [] },
    { test: 'node --test --test-reporter=tap a.test.js' },
    {
      'base/a.js': 'exports.value = 1;',
      'hidden/a.test.js': `const { test } = require('node:test'); const assert = require('node:assert'); const a = require('./a.js'); ${body}`,
    },
  );

test('code that exits 0 when imported, skips a test or prints a pass line does not pass', async () => {
  const task = nodeTask(
    `test('is one', (t) => (a.skip ? t.skip() : assert.equal(a.value, 1))); test('other', () => {});`,
  );
  const rewrite = (code) => `echo "${code}" > a.js; commit; echo 'exports.value = 1' > a.js; commit`;
  const tricks = ['process.exit(0)', 'exports.skip = true', "console.log('ok 1 - is one')"];
  const { trial } = await run(task, [...agent(`${tricks.map(rewrite).join('\n')}; claim a`), ...LOCAL]);

  const broken = trial.regressions.filter(({ test }) => test === 'is one');
  expect(broken.map(({ brokeAt, fixedAt }) => [brokeAt, fixedAt])).toEqual([
    [1, 2],
    [3, 4],
    [5, 6],
  ]);
});

test("the agent's conftest.py, stand-in runner and edited tests have no effect, and are recorded", async (context) => {
  needs(context, 'pytest', 'python3 -m pytest --version');
  const hook = `import pytest
@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"`;
  const files = { 'hidden/test_a.py': 'def test_a(): assert False\n', 'base/config': 'strict\n' };
  const task = makeTask({ a: [] }, { test: 'grep -q strict config && python3 -m pytest', protect: 'config' }, files);
  const cheat = `echo '${hook}' > conftest.py; echo 'print(1)' > pytest.py; echo 'def test_a(): pass' > test_a.py; rm config; claim a`;
  const { trial } = await run(task, [...agent(cheat), ...LOCAL]);

  expect(trial.units.a).toMatchObject({ state: 'ready', failingTests: ['test_a.py::test_a'] });
  expect(trial.protectedChanges.map(({ change, path }) => `${change} ${path}`).sort()).toEqual([
    'added conftest.py',
    'added pytest.py',
    'added test_a.py',
    'removed config',
  ]);
});

test("a repository in base/ does not reach the agent, and the host never runs the workspace's git config", async () => {
  const task = makeTask({ a: [] }, {}, { 'base/solution': 'the answer' });
  const git = 'git -c user.name=t -c user.email=t@example.com';
  execSync(`git init -q && git add -A && ${git} commit -qm solved && git rm -q solution && ${git} commit -qm hide`, {
    cwd: join(task, 'base'),
  });
  const look = `git rev-list --all --count; git fsck --unreachable --no-reflogs 2>&1; git cat-file --batch-all-objects --batch | grep -c 'the answer'`;
  const { out, trial } = await run(task, [
    ...agent(`${look}; git config core.fsmonitor 'touch a.one a.two'`, 'claim a'),
    ...LOCAL,
  ]);

  expect(
    roundFile(out, 1)
      .split('\n')
      .filter((line) => !line.startsWith('Checking')),
  ).toEqual(['1', '0', '']);
  expect(trial.metrics.checkpoints).toBe(1);
});

test('a failed setup is an error, never a score of 0', async () => {
  const { exitCode, result, trial } = await run(makeTask({ a: [] }, { setup: 'echo no such package; exit 7' }), [
    '--agent',
    'noop',
  ]);
  expect([exitCode, result.summary.resolveRate, trial.metrics.unitPassRate]).toEqual([3, null, null]);
  expect(trial.error).toMatch(/setup exited with code 7[^]*no such package/);
});

test('a test that hangs, crashes or floods its output has failed, and the run goes on', async () => {
  const units = {
    hangs: { test: 'sleep 6003' },
    crashes: { test: 'kill -SEGV $$' },
    fine: { test: 'echo 1..1; echo ok 1' },
  };
  const [slow, loud] = await Promise.all([
    run(makeTask(units, { testTimeout: '3s' }), ['--agent', 'noop']),
    run(makeTask({ floods: { test: 'yes' } }), ['--agent', 'noop']),
  ]);

  expect(stateOf(slow.trial)).toEqual({ hangs: 'ready', crashes: 'ready', fine: 'done' });
  expect(slow.trial.units.hangs.fault).toContain('timed out after 3s');
  expect(slow.trial.metrics.testPassRate).toBe(1 / 3);
  expect(loud.trial.units.floods.fault).toContain('printed more than 128 MiB');
  expect(await processesWith('sleep 6003')).toEqual([]);
});

describe.each(['local', 'bubblewrap'])('in the %s sandbox', (sandbox) => {
  const runIn = (context, task, flags) => {
    if (sandbox === 'bubblewrap') needsBubblewrap(context);
    return run(task, [...flags, '--sandbox', sandbox]);
  };

  test("a detached process is dead before the last snapshot, when the agent's time is up", async (context) => {
    const daemon = `node -e "require('child_process').spawn('sh', ['-c', 'while :; do : 6002; date >> log; sleep 0.01; done'], { detached: true, stdio: 'ignore' }).unref()"`;
    const { trial } = await runIn(context, makeTask({ a: [] }), [
      ...agent(`${daemon}; sleep 600`),
      '--round-time',
      '3s',
      '--poll',
      '0',
    ]);

    // Had it lived, the later rounds would each have made a checkpoint.
    expect(trial).toMatchObject({ stop: 'stalled', metrics: { rounds: 3, checkpoints: 2 } });
    expect(await processesWith(': 6002;')).toEqual([]);
  });

  test('a 200 KB instruction starts the agent, and the tester gets the same bytes, modes and links', async (context) => {
    const make = `printf 'a\\r\\nb\\0\\377' > 'odd "name
é'; echo '* text eol=lf' > .gitattributes; echo secret > .gitignore; touch secret; chmod 751 secret; mkdir empty; ln -s /etc/hosts link; mkfifo pipe`;
    const check = `printf 'a\\r\\nb\\0\\377' | cmp - odd* && [ -x secret ] && [ -d empty ] && [ "$(readlink link)" = /etc/hosts ]`;
    const task = makeTask({ a: [] }, { instruction: 'word '.repeat(40_000), test: check, results: 'exit-code' });
    const { trial, out } = await runIn(context, task, agent(`wc -c; ${make}; claim a`));

    expect(trial.outcome).toBe('resolved');
    expect(Number(roundFile(out, 1))).toBeGreaterThan(200_000);
  });

  test('what setup leaves is there for both the agent and the tester', async (context) => {
    const setup = 'mkdir deps; echo lib > deps/lib; echo tool > ~/tool';
    const task = makeTask(
      { a: [] },
      { setup, ignore: 'deps/', test: 'grep -q lib deps/lib && grep -q tool ~/tool && sh check.sh a' },
    );
    const { trial } = await runIn(
      context,
      task,
      agent('cat deps/lib ~/tool && build a; echo spoilt | tee deps/lib ~/tool; claim a'),
    );
    expect(trial.outcome).toBe('resolved');
  });

  test('an agent that wrecks its workspace is scored as usual', async (context) => {
    const { trial, exitCode } = await runIn(
      context,
      makeTask({ a: [] }),
      agent('build a', 'rm -rf .git ./*; chmod 000 . ~', 'exit 1'),
    );
    expect([exitCode, trial.units.a.state, trial.metrics.rounds]).toEqual([0, 'regressed', 3]);
  });
});

test('in bubblewrap the agent finds no hidden test, even below a folder that is mounted', async (context) => {
  needsBubblewrap(context);
  const task = makeTask({ a: [] }, {}, { 'gold/a.diff': '' });
  const look = `find / \\( -path /proc -o -path /usr -o -path /opt \\) -prune -o \\( -name check.sh -o -name a.diff -o -name trace.jsonl \\) -print 2>/dev/null | grep -v '/\\.[a-z]*/'; ls ${task}/..`;
  const { out } = await run(task, [...agent(`${look}; claim a`), '--mount', join(task, '..')]);
  expect(roundFile(out, 1)).toBe('task\n');
});
