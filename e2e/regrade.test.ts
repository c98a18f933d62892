import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agent, LOCAL, makeTask, pawl, roundFile, run, stateOf, traceOf, until } from './pawl.js';
import { scratch, writeFiles } from './scratch.js';

const ONCE = [...LOCAL, '--poll', '0', '--rounds', '2'];
/** It never looks at `two`, so it misses what the agent breaks. */
const LAX = { 'hidden/check.sh': 'echo 1..1; if [ -e $1.one ]; then echo ok 1 - one; else echo not ok 1 - one; fi' };
const strictCheck = () => readFileSync(join(makeTask({}), 'hidden/check.sh'));

async function regrade(from: string, ...args: string[]) {
  const out = join(scratch(), 'regraded');
  const { exitCode, stdout, stderr } = await pawl(['regrade', from, ...args, '--out', out, '--json']);
  return { exitCode, stderr, out, result: JSON.parse(stdout) };
}

test('a fixed test changes the verdict and the regressions, in a folder that stands alone', async () => {
  const task = makeTask({ a: [], b: ['a'] }, {}, LAX);
  const old = await run(task, [...ONCE, ...agent('build a b; claim a', 'rm a.two; claim b')]);
  expect(old.trial).toMatchObject({ outcome: 'resolved', regressions: [] });
  const oldTrace = traceOf(old.out);

  writeFiles(task, { 'hidden/check.sh': strictCheck() });
  const { exitCode, stderr, out, result } = await regrade(old.out);
  expect(exitCode, stderr).toBe(0);
  expect(result.trials[0]).toMatchObject({
    outcome: 'unresolved',
    stop: 'claimed',
    regressions: [{ unit: 'a', test: 'two', brokeAt: 2, fixedAt: null }],
  });
  expect(traceOf(old.out)).toEqual(oldTrace);
  expect(traceOf(out)[0].regradedFrom).toEqual({ run: 'run', digest: oldTrace[0].task.digest });

  const prompt = roundFile(old.out, 2, 'prompt.md');
  rmSync(old.out, { recursive: true });
  expect(roundFile(out, 2, 'prompt.md')).toBe(prompt);
  expect(JSON.parse(readFileSync(join(out, 'result.json'), 'utf8'))).toEqual(result);
  expect(JSON.parse((await pawl(['score', out, '--json'])).stdout)).toEqual(result);
  const files = scratch();
  await pawl(['checkout', out, 'task', '1', files]);
  expect(readdirSync(files)).toContain('a.two');
});

test('an unchanged task gives the same result, another task is refused, and an interrupted regrade resumes', async () => {
  const task = makeTask(
    { a: [], b: ['a'], c: ['b'] },
    { setup: 'mkdir tools; pwd > tools/home', ignore: ['tools'], build: '[ "$(cat tools/home)" = "$PWD" ]' },
  );
  const old = await run(task, [...ONCE, ...agent('build a c; claim a', 'rm a.one')]);
  expect(stateOf(old.trial)).toEqual({ a: 'regressed', b: 'ready', c: 'sealed' });
  expect((await regrade(old.out)).result).toEqual(old.result);

  const refused = await regrade(old.out, makeTask({ a: [], d: [] }, {}, { 'base/README': 'Another.' }));
  expect(refused.exitCode).toBe(2);
  expect(refused.stderr).toMatch(
    /base has changed \(README\).*`setup` has changed.*new units \(d\).*lost units \(b, c\)/,
  );
  expect(existsSync(refused.out)).toBe(false);

  const [testing, out] = [join(scratch(), 'testing'), join(scratch(), 'regraded')];
  // It hangs once, at the last checkpoint.
  const hang = `if [ -e a.two ] && [ ! -e a.one ] && [ ! -e ${testing} ]; then touch ${testing}; sleep 600; fi\n`;
  writeFiles(task, { 'hidden/check.sh': hang + strictCheck() });
  const regrading = pawl(['regrade', old.out, '--out', out, '--json']);
  await until(() => existsSync(testing));
  regrading.kill('SIGINT');
  expect(await regrading).toMatchObject({ exitCode: 130, stderr: expect.stringContaining('pawl resume') });
  expect(JSON.parse((await regrading).stdout).summary).toMatchObject({ unfinished: 1, resolveRate: null });
  expect(existsSync(join(out, 'result.json'))).toBe(false);
  const [begun, typesOf] = [traceOf(out), (trace) => trace.map(({ type }) => type)];
  expect(begun.filter(({ type }) => type === 'checkpoint')).toHaveLength(2);

  const oldTypes = typesOf(traceOf(old.out));
  rmSync(old.out, { recursive: true });
  const resumed = await pawl(['resume', out, '--json']);
  expect([resumed.exitCode, resumed.stderr]).toEqual([0, 'task  still unresolved']);
  expect(JSON.parse(resumed.stdout).trials[0]).toMatchObject({ units: old.trial.units, metrics: old.trial.metrics });
  expect(traceOf(out).slice(0, begun.length)).toEqual(begun);
  expect(typesOf(traceOf(out))).toEqual(oldTypes);
  expect(existsSync(join(out, 'result.json'))).toBe(true);
});

test('resuming a regrade never runs the agent of a trial that ended in an error', async () => {
  const ran = join(scratch(), 'ran');
  const old = await run(makeTask({ a: [] }), [...ONCE, '--attempts', '2', ...agent(`touch ${ran}; build a; claim a`)]);
  const [started] = traceOf(old.out);
  const failed = { type: 'ended', stop: 'error', error: 'no sandbox', seq: 1, at: started.at };
  const lines = [{ ...started, attempt: 2 }, failed].map((event) => `${JSON.stringify(event)}\n`);
  writeFiles(old.out, { 'trials/task/2/trace.jsonl': lines.join('') });
  rmSync(ran);

  const { exitCode, out, result } = await regrade(old.out);
  expect([exitCode, result.summary.errors]).toEqual([3, 1]);
  expect(JSON.parse((await pawl(['resume', out, '--json'])).stdout)).toEqual(result);
  expect(existsSync(ran)).toBe(false);
});

test('a trial that was cancelled before its agent began does not pass for an interruption', async () => {
  const old = await run(makeTask({ a: [] }), [...ONCE, '--attempts', '2', ...agent('build a; claim a')]);
  const [started] = traceOf(old.out);
  const events = [
    { ...started, attempt: 2 },
    { type: 'ended', stop: 'cancelled', seq: 1, at: started.at },
  ];
  writeFiles(old.out, { 'trials/task/2/trace.jsonl': events.map((event) => `${JSON.stringify(event)}\n`).join('') });

  const { exitCode, stderr, out, result } = await regrade(old.out);
  expect([exitCode, result.summary.unfinished], stderr).toEqual([0, 1]);
  expect(existsSync(join(out, 'result.json'))).toBe(true);
});

test('checkout gives back bytes, modes and links, and never writes over files', async () => {
  const script = String.raw`printf '\377\000\r\n' > data; chmod 750 data; ln -s nowhere link; mkdir empty`;
  const { out } = await run(makeTask({ a: [] }), [...ONCE, ...agent(script, 'rm data')]);
  const files = join(scratch(), 'new/folder');
  const { stdout } = await pawl(['checkout', out, 'task', '1', files, '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ task: 'task', attempt: 1, checkpoint: 1, round: 1, folder: files });
  expect([...readFileSync(join(files, 'data'))]).toEqual([255, 0, 13, 10]);
  expect(statSync(join(files, 'data')).mode & 0o777).toBe(0o750);
  expect(readlinkSync(join(files, 'link'))).toBe('nowhere');
  expect(readdirSync(join(files, 'empty'))).toEqual([]);

  for (const [task, checkpoint, message] of [
    ['task', '2', 'it holds files'],
    ['task', '3', 'Choose from 0 to 2'],
    ['other', '1', 'Choose from: task'],
  ]) {
    const refusal = await pawl(['checkout', out, task, checkpoint, files]);
    expect(refusal).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  }
  expect(existsSync(join(files, 'data'))).toBe(true);
});
