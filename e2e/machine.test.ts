import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { familyOf } from '../sandbox/processes.js';
import { BUSYBOX, needsDocker } from './docker.js';
import { repository } from './history.js';
import { needsBubblewrap } from './needs.js';
import { agent, LOCAL, makeTask, pawl, run, traceOf, until } from './pawl.js';
import { scratch } from './scratch.js';
import { smallDisk } from './small-disk.js';

/** Longer than the deadline of a call to Temporal. */
const PAUSE_MS = 31_000;

test('a pause of the whole machine fails neither the run nor a test that has a timer of its own', async () => {
  const [signs, out] = [scratch(), join(scratch(), 'run')];
  const timed = `began=$(date +%s); touch ${signs}/testing; sleep 3; [ $(($(date +%s) - began)) -lt 25 ]`;
  const task = makeTask(
    { a: [] },
    { test: `test -e a.one && { ${timed}; }`, results: 'exit-code', testTimeout: '25s' },
  );
  const driver = pawl(['run', task, '--out', out, '--json', '--rounds', '1', ...agent('build a; claim a'), ...LOCAL]);
  await until(() => existsSync(`${signs}/testing`));
  const pids = familyOf(({ pid }) => pid === driver.pid).map(({ pid }) => String(pid));
  const signal = (name: string) => execa('kill', [`-${name}`, ...pids], { reject: false });
  onTestFinished(() => signal('CONT'));
  await signal('STOP');
  await setTimeout(PAUSE_MS);
  await signal('CONT');

  const { stdout, stderr } = await driver;
  expect(JSON.parse(stdout).trials, stderr).toMatchObject([{ outcome: 'resolved', regressions: [] }]);
  expect(readFileSync(join(out, 'trials/task/1/trace.jsonl'), 'utf8')).not.toContain('flaky');
});

test('an audit whose tests fill the disk for a moment is suspended, and finds nothing once there is room', async (context) => {
  needsBubblewrap(context);
  const disk = await smallDisk(context, 'size=64m');
  const { path, commit } = repository();
  const suite = (megabytes: number) =>
    `echo 1..1; head -c ${megabytes}000000 /dev/zero > ~/big 2>&- || { printf 'not '; sleep 1; }; rm ~/big; echo ok 1 - writes\n`;
  commit('Write a little', { 'run.sh': suite(1) });
  commit('Write more', { 'run.sh': suite(80) });
  const out = join(disk, 'audit');

  expect(await pawl(['audit', path, '--test', 'sh run.sh', '--no-cache', '--out', out])).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('PAWL_SCORE_FULL_DISK=1'),
  });
  await execa`mount -o remount,size=500m ${disk}`;
  expect(JSON.parse((await pawl(['resume', out, '--json'])).stdout).findings).toEqual([]);
});

test.for(['local', 'bubblewrap', 'docker'])(
  '$PAWL_SNAPSHOT is a program in the %s sandbox',
  async (sandbox, context) => {
    if (sandbox === 'bubblewrap') needsBubblewrap(context);
    if (sandbox === 'docker') needsDocker(context, [BUSYBOX]);
    const task = makeTask({ a: [] }, sandbox === 'docker' ? { image: BUSYBOX } : {});
    const moves = agent('build a; env "$PAWL_SNAPSHOT" && claim a');
    const { trial, out } = await run(task, [...moves, '--sandbox', sandbox, '--rounds', '1']);

    expect(trial.outcome).toBe('resolved');
    expect(traceOf(out)).toContainEqual(expect.objectContaining({ trigger: 'commit' }));
  },
);
