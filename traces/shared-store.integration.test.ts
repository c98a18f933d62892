import { existsSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { useS3 } from '../e2e/s3.js';
import { scratch, writeFiles } from '../e2e/scratch.js';
import { FolderStorage } from '../store/storage.js';
import { runFolders } from '../engine/folders/run-folders.js';

const HASH = '0'.repeat(64);
const task = { id: 'task', stored: HASH, digest: HASH, category: null, tags: ['café'], units: [] };
const limits = { rounds: 0, agentTimeMs: 1, roundTimeMs: null, pollMs: 0, recheck: 1 };
const agent = { agent: 'noop', model: null, loop: 'ralph', sandbox: 'local', mounts: [], env: [] };
const STARTED = { type: 'started', format: 1, task, attempt: 1, settings: { ...limits, ...agent }, unclaimed: 1 };
const TRIAL = 'trials/task/1';
const snapshots = (count, trigger = 'timed') =>
  Array(count).fill({ type: 'snapshot', trigger, tree: HASH, content: HASH });
const mirrorOf = (run) => join(run.path, TRIAL, 'trace.jsonl');
const seqOf = async (run) => (await run.trace(TRIAL).read()).standing.seq;

const s3Location = useS3();
const folderLocation = () => join(scratch(), 'store');

async function begin(location) {
  const driver = await runFolders.create(scratch(), location);
  await driver.trace(TRIAL).append(0, [STARTED]);
  return { driver, worker: () => runFolders.shared(scratch(), location) };
}

describe.for([
  ['a folder', folderLocation],
  ['S3', s3Location],
])('a run shared in %s', ([, newLocation]) => {
  const newRun = async (context) => begin(await newLocation(context));

  test.for([
    ['the same events', snapshots(2), true, 3],
    ['those and more', snapshots(3), true, 4],
    ['other events', snapshots(3, 'start'), false, 3],
  ])('a writer that thaws in mid-append with %s overwrites nothing', async ([, events, answer, seq], context) => {
    const { driver, worker } = await newRun(context);
    const [frozen, successor] = [await worker(), await worker()];
    const { files } = frozen.store;
    vi.spyOn(files, 'create').mockImplementationOnce(async (key, bytes) => {
      await successor.trace(TRIAL).append(1, snapshots(2));
      return files.create(key, bytes);
    });
    expect(await frozen.trace(TRIAL).append(1, events)).toBe(answer);
    expect([await seqOf(frozen), await seqOf(successor), await seqOf(driver)]).toEqual([seq, seq, seq]);
    expect(readFileSync(mirrorOf(driver), 'utf8')).not.toContain('"start"');
  });

  test('a new worker reads a long trace in order, and keeps no copy', async (context) => {
    const { driver, worker } = await newRun(context);
    for (let seq = 1; seq < 100; seq += 2) await driver.trace(TRIAL).append(seq, snapshots(2));
    const late = await worker();
    const heard = [];
    late.listener = (_, { seq }) => heard.push(seq);
    await late.trace(TRIAL).read();
    expect(heard).toEqual([...Array(101).keys()]);
    expect(late.trials()).toEqual([]);
  });

  test('a mirror that is cut anywhere is mended, by two readers at once', async (context) => {
    const { driver } = await newRun(context);
    await driver.trace(TRIAL).append(1, snapshots(3));
    const whole = readFileSync(mirrorOf(driver), 'latin1');
    const ends = [...whole.matchAll(/\n/g)].map(({ index }) => index);
    for (const cut of [0, ...ends.flatMap((end) => [end - 1, end, end + 1])]) {
      truncateSync(mirrorOf(driver), cut);
      const readers = [await runFolders.open(driver.path), await runFolders.open(driver.path)];
      expect(await Promise.all(readers.map(seqOf))).toEqual([4, 4]);
      expect(readFileSync(mirrorOf(driver), 'latin1').trimEnd()).toBe(whole.trimEnd());
    }
  });

  test("workers' results and logs reach the run folder, which then scores alone", async (context) => {
    const { driver, worker } = await newRun(context);
    const [first, second] = [await worker(), await worker()];
    const [log, absent] = [`${TRIAL}/rounds/1/agent.log`, `${TRIAL}/rounds/2/agent.log`];
    writeFiles(first.path, { [log]: 'working' });
    await Promise.all([first.keep(log), first.keep(absent), first.store.blobs.put('a file')]);
    await first.trace(TRIAL).append(1, [{ type: 'ended', stop: 'claimed' }]);
    await first.writeJson(`${TRIAL}/result.json`, {});
    expect(readFileSync(await second.localCopy(log), 'utf8')).toBe('working');
    expect(await second.localCopy(absent)).toBeNull();

    await (await runFolders.open(driver.path)).fetchResults();
    expect(await new FolderStorage(driver.path).list('')).toEqual([
      'store.json',
      `${TRIAL}/result.json`,
      log,
      `${TRIAL}/trace.jsonl`,
    ]);
    const offline = runFolders.existing(driver.path);
    expect(offline.location).toBeNull();
    expect(await seqOf(offline)).toBe(2);
    expect(await offline.score()).toEqual(await driver.score());
  });

  test('a location holds one run, and a worker needs it to be there', async (context) => {
    const location = await newLocation(context);
    await expect(runFolders.shared(scratch(), location)).rejects.toThrow('holds no run');
    await begin(location);
    await expect(runFolders.create(scratch(), location)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringContaining('holds another run'),
    });
  });
});

test('storage that lets a key be created twice is refused', async () => {
  const create = vi.spyOn(FolderStorage.prototype, 'create').mockResolvedValue(true);
  onTestFinished(() => create.mockRestore());
  await expect(runFolders.create(scratch(), folderLocation())).rejects.toThrow('ignores If-None-Match');
});

test('a run folder does not follow its location to a later run', async () => {
  const location = folderLocation();
  const { driver } = await begin(location);
  rmSync(location, { recursive: true });
  await begin(location);
  await expect(runFolders.open(driver.path)).rejects.toThrow('holds another run');
});

test.each([
  ['missing', (file) => rmSync(file)],
  ['cut short', (file) => writeFileSync(file, '{"seq":1')],
])('a batch that is %s is never taken for the end of the trace', async (fault, damage) => {
  const { driver, worker } = await begin(folderLocation());
  for (const seq of [1, 2]) await driver.trace(TRIAL).append(seq, snapshots(1));
  damage(join(driver.location, 'traces', TRIAL, '000000001.jsonl'));
  await expect(seqOf(await worker())).rejects.toThrow(`event 1 is ${fault}`);
});

test('a run with no location keeps everything in its folder', async () => {
  const { driver } = await begin(null);
  await driver.fetchResults();
  expect((await runFolders.open(driver.path)).location).toBeNull();
  expect(existsSync(mirrorOf(driver))).toBe(true);
});
