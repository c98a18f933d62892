import { randomInt } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import getPort from 'get-port';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { ensureTemporal } from '../engine/temporal/install.js';
import { startServer, type EmbeddedServer } from '../engine/temporal/server.js';
import { openStorage } from '../store/open.js';
import { needsBubblewrap } from './needs.js';
import { agent, makeTask, pawl, processesWith, roundFile, run, traceOf, until } from './pawl.js';
import { useS3 } from './s3.js';
import { scratch } from './scratch.js';

const ATTEMPTS = [1, 2, 3];
const DIAMOND = { a: [], b: ['a'], c: ['a'], d: ['b', 'c'] };
const MARK = randomInt(1e9);

/** On a worker whose STALL_IN names this round, the agent spoils its workspace and hangs. */
const STALL = `if [ $STALL_IN = $PAWL_ROUND ]; then rm -f a.*; echo stalled; sleep 600.${MARK}$STALL_IN; exit; fi`;
const MOVES = agent(
  'build a d; claim a d; commit; echo notes > ~/notes',
  `build b; ${STALL}; rm a.two; claim b`,
  `touch a.two; ${STALL}; rm b.one; cat ~/notes; git log -1 --format=%s`,
  'build c; claim c',
);
const FLAGS = [...MOVES, '--env', 'STALL_IN', '--poll', '0', '--rounds', '4', '--attempts', '3', '--concurrency', '3'];

const s3Location = useS3();
let temporal: EmbeddedServer;
let unbroken: Promise<unknown> | undefined;

beforeAll(async () => void (temporal = await startServer(await ensureTemporal())));
afterAll(() => temporal.stop());
beforeEach((context) => {
  needsBubblewrap(context);
  for (const name of Object.keys(process.env)) if (name.startsWith('TEMPORAL_')) vi.stubEnv(name, undefined);
  vi.stubEnv('TEMPORAL_CONFIG_FILE', join(scratch(), 'absent.toml'));
  vi.stubEnv('TEMPORAL_NAMESPACE', temporal.namespace);
  vi.stubEnv('STALL_IN', '0');
});

const timesAside = (result) =>
  JSON.parse(JSON.stringify(result, (key, value) => (/Ms$/.test(key) ? undefined : value)));
const unbrokenResult = () => (unbroken ??= run(makeTask(DIAMOND), FLAGS).then(({ result }) => timesAside(result)));

function runOnFleet(store: string, ...flags: string[]) {
  const out = join(scratch(), 'run');
  const fleet = ['--temporal', temporal.address, '--store', store, ...flags];
  return { out, driver: pawl(['run', makeTask(DIAMOND), '--json', '--out', out, ...FLAGS, ...fleet]) };
}

function startWorker({ slots, stallIn = 0 }, ...flags: string[]) {
  const args = ['worker', '--temporal', temporal.address, '--slots', `${slots}`, '--work', scratch(), ...flags];
  return pawl(args, { env: { STALL_IN: `${stallIn}` } });
}

async function resultOf(driver) {
  const { exitCode, stdout, stderr } = await driver;
  expect(exitCode, stderr).toBe(0);
  return timesAside(JSON.parse(stdout));
}

async function stalledIn(round: number): Promise<number[]> {
  const { stdout } = await execa('pgrep', ['-fx', `sleep 600.${MARK}${round}`], { reject: false });
  return stdout.split('\n').filter(Boolean).map(Number);
}

/** The pids of the workers that held a trial, in turn. */
const holdersOf = (out: string, attempt: number) =>
  traceOf(out, 'task', attempt)
    .filter(({ type }) => type === 'assigned')
    .map(({ worker }) => Number(worker.split(':')[1]));

/** All but the blobs, which mean nothing until a trace names them. */
async function contentsOf(location: string) {
  const storage = await openStorage(location);
  const keys = (await storage.list('')).filter((key) => !key.includes('/blobs/'));
  return Object.fromEntries(await Promise.all(keys.map(async (key) => [key, String(await storage.read(key))])));
}

// It comes first, since the server remembers a queue's workers for minutes after they end.
test('a detached run in a shared folder is tested by any worker, and collected by resume', async () => {
  const [store, expected] = [scratch(), await unbrokenResult()];
  const { out, driver } = runOnFleet(store, '--detach', '--testers', 'any');
  expect(await driver).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/No worker of Pawl \d[^]*pawl resume/),
  });

  const addresses = await Promise.all([1, 2].map(async () => `127.0.0.1:${await getPort({ host: '127.0.0.1' })}`));
  for (const address of addresses) startWorker({ slots: 2 }, '--metrics', address);
  expect(await resultOf(pawl(['resume', out, '--json']))).toEqual(expected);
  expect(roundFile(out, 3)).toBe('notes\nstep\n');

  // Tests came through the queue that every worker polls.
  const pages = await Promise.all(addresses.map(async (address) => (await fetch(`http://${address}/metrics`)).text()));
  expect(pages.join('\n')).toMatch(
    /^temporal_activity_execution_latency_count\{.*"testCheckpoint".*task_queue="pawl-\d/m,
  );
  expect(await resultOf(pawl(['score', out, '--json']))).toEqual(expected);
});

test('with one worker killed and another frozen and thawed, a run on S3 ends as an unbroken one does', async (context) => {
  // In turn, since a skip would kill the unbroken run that the next test needs.
  const [store, expected] = [await s3Location(context), await unbrokenResult()];
  expect(expected.trials.map(({ regressions }) => regressions.length)).toEqual([2, 2, 2]);

  const killed = startWorker({ slots: 1, stallIn: 2 });
  const frozen = startWorker({ slots: 2, stallIn: 3 });
  const { out, driver } = runOnFleet(store, '--worker-timeout', '10s');
  await until(async () => (await stalledIn(2)).length === 1 && (await stalledIn(3)).length === 2);
  killed.kill('SIGKILL');
  frozen.kill('SIGSTOP');
  const survivor = startWorker({ slots: 3 });

  expect(await resultOf(driver)).toEqual(expected);
  expect(ATTEMPTS.map((attempt) => holdersOf(out, attempt))).toEqual(
    expect.arrayContaining([killed, frozen].map(({ pid }) => [pid, survivor.pid])),
  );
  for (const attempt of ATTEMPTS) {
    // The home folder and the repository came along, and the lost worker's log did not.
    expect(readFileSync(join(out, `trials/task/${attempt}/rounds/3/agent.log`), 'utf8')).toBe('notes\nstep\n');
  }

  // The frozen worker wakes to one agent that has ended its round, and one that still runs.
  const stored = await contentsOf(store);
  process.kill((await stalledIn(3))[0], 'SIGKILL');
  await until(async () => (await stalledIn(3)).length === 1);
  frozen.kill('SIGCONT');
  await until(async () => (await processesWith(`sleep 600.${MARK}`)).length === 0);
  frozen.kill('SIGINT');
  expect((await frozen).exitCode).toBe(0);
  expect(await contentsOf(store)).toEqual(stored);
});
