import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratch } from '../e2e/scratch.js';
import { smallDisk } from '../e2e/small-disk.js';
import { capture, FailedInPause } from './capture.js';
import { DiskFull } from './disk-watch.js';
import { HOST_ENVIRONMENT } from './environment.js';
import { local } from './local.js';

async function captureIn(folder: string, command: string, options = {}) {
  const spec = { label: folder, folder, network: false, mounts: [], hide: [], environment: HOST_ENVIRONMENT };
  const sandbox = await local.open(spec);
  return capture(sandbox, command, { timeoutMs: 60_000, file: join(folder, 'output'), ...options });
}

/** Stops this process, and nothing else, for four seconds. */
const PAUSE = `kill -STOP ${process.pid}; sleep 4; kill -CONT ${process.pid}`;
const COMPLAIN = 'echo "write: No space left on device"; exit 1';

test('paused time does not count against the time limit', async () => {
  expect(await captureIn(scratch(), `${PAUSE}; sleep 0.2`, { timeoutMs: 3900 })).toMatchObject({
    exitCode: 0,
    cutOff: null,
  });
});

test('a failure during a pause is no result', async () => {
  await expect(captureIn(scratch(), `${PAUSE}; exit 1`)).rejects.toThrow(FailedInPause);
});

test('a failure while Pawl was only busy is a result', async () => {
  const folder = scratch();
  const captured = captureIn(folder, 'touch ../started; until [ -e ../go ]; do sleep 0.05; done; exit 1');
  await expect.poll(() => existsSync(join(folder, 'started'))).toBe(true);
  execFileSync('sh', ['-c', 'sleep 4; touch go'], { cwd: folder });
  expect(await captured).toMatchObject({ exitCode: 1 });
});

test.for([
  ['fills its home in silence', 'size=64m', 'cat /dev/zero > ~/big 2> /dev/null; sleep 1; rm ~/big; exit 1'],
  ['uses up the files', 'size=64m,nr_inodes=99', 'mkdir many; touch $(seq -f many/%g 99) 2>&-; sleep 1; rm -r many'],
  ['is refused more than there is', 'size=64m', 'fallocate -l 1G "$TMPDIR/big"'],
])('a command that %s has met a full disk', async ([, options, command], context) => {
  await expect(captureIn(await smallDisk(context, options), command)).rejects.toThrow(DiskFull);
});

test.for([
  ['complains on a roomy disk', 'size=500m', COMPLAIN],
  ['fails by itself on a tight disk', 'size=64m', 'head -c 9000000 /dev/zero > fits; exit 1'],
])('a command that %s has failed', async ([, options, command], context) => {
  expect(await captureIn(await smallDisk(context, options), command)).toMatchObject({ exitCode: 1, cutOff: null });
});

test('PAWL_SCORE_FULL_DISK fails a command that writes without end', async (context) => {
  const disk = await smallDisk(context, 'size=100m');
  vi.stubEnv('PAWL_SCORE_FULL_DISK', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { exitCode, excerpt } = await captureIn(disk, 'while :; do head -c 1000000 /dev/zero >> log; sleep 0.01; done');
  expect(exitCode).not.toBe(0);
  expect(excerpt).toContain('it filled the disk');
});
