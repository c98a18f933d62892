import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { needs } from '../e2e/needs.js';
import { scratch, writeFiles } from '../e2e/scratch.js';
import { Blobs, sha256 } from './blobs.js';
import { Directory } from './directory.js';
import { FolderStorage } from './storage.js';
import { nodeAt } from './tree.js';

vi.mock('./tree-stamps.js', () => import('../e2e/small-trees-stamped.js'));

const refused = vi.hoisted(() => new Set());
vi.mock('node:fs', async (original) => {
  const real = await original();
  const refusing =
    (read) =>
    (path, ...rest) => {
      if (refused.has(path)) throw Object.assign(new Error('permission denied'), { code: 'EACCES' });
      return read(path, ...rest);
    };
  return { ...real, readFileSync: refusing(real.readFileSync), readdirSync: refusing(real.readdirSync) };
});

/** Runs each line that it is sent. `map` goes through libc, since Python's own mappings keep their file open. */
const PROGRAM = `
import ctypes, os, sqlite3, sys
libc = ctypes.CDLL(None)
libc.mmap.restype = ctypes.c_void_p
def map(name):
    file = os.open(name, os.O_RDWR)
    address = libc.mmap(None, ctypes.c_size_t(4), 3, 1, file, ctypes.c_long(0))
    os.close(file)
    return (ctypes.c_char * 4).from_address(address)
for line in sys.stdin:
    exec(line)
    print(flush=True)`;

beforeEach((context) => needs(context, 'Python on Linux', 'test -e /proc/self/maps && python3 -c "import sqlite3"'));

function workspace(folder = scratch()) {
  const root = writeFiles(folder, { 'data/file': '....' });
  const blobs = new Blobs(new FolderStorage(scratch()));
  const directory = new Directory(root, blobs);
  const child = spawn('python3', ['-c', PROGRAM], { cwd: join(root, 'data'), stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  const run = (line) => (child.stdin.write(`${line}\n`), once(child.stdout, 'data'));
  const onDisk = (name = 'file') => fs.readFileSync(join(root, 'data', name));

  /** Scans until all that can be cached is, long enough after the last write for its times to be trusted. */
  const expectSeen = async (name = 'file') => {
    vi.setSystemTime(Date.now() + 3000);
    onTestFinished(() => void vi.useRealTimers());
    for (let scan = 0; scan < 3; scan++)
      expect(nodeAt(await directory.scan(), `data/${name}`).blob).toBe(sha256(onDisk(name)));
  };
  return { blobs, directory, child, run, onDisk, expectSeen };
}

test('writes through a mapping are seen while it is open and after it has closed, and then cost no more reads', async () => {
  const { blobs, run, onDisk, expectSeen } = workspace();
  await expectSeen();
  for (const line of ['data = map("file"); data[0] = b"a"', 'data[1] = b"b"', 'data[2] = b"c"; libc.munmap(data, 4)']) {
    await run(line);
    await expectSeen();
  }
  expect(onDisk().toString()).toBe('abc.');
  const reads = vi.spyOn(blobs, 'putFile');
  await expectSeen();
  expect(reads).not.toHaveBeenCalled();
});

test('a write through a mapping that has ended is seen while the file is still open', async () => {
  const { run, expectSeen } = workspace();
  await run('import mmap; file = open("file", "r+b")');
  for (const byte of [65, 66]) {
    await expectSeen();
    await run(`data = mmap.mmap(file.fileno(), 0); data[0] = ${byte}; data.close()`);
  }
  await expectSeen();
});

test('such a write is still seen by later scans, when the first found the file too new to trust', async () => {
  const { directory, run, expectSeen } = workspace();
  await expectSeen();
  await run('import mmap; file = open("file", "r+b"); data = mmap.mmap(file.fileno(), 0); data[0] = 65; data.close()');
  vi.setSystemTime(0);
  await directory.scan();
  vi.useRealTimers();
  await expectSeen();
});

test('such a write is seen when the open files of a paused process cannot be listed', async () => {
  const { child, run, expectSeen } = workspace();
  refused.add(`/proc/${child.pid}/fd`);
  await run('import mmap; file = open("file", "r+b")');
  await expectSeen();
  await run('data = mmap.mmap(file.fileno(), 0); data[0] = 65; data.close()');
  child.kill('SIGSTOP');
  await vi.waitFor(() => expect(fs.readFileSync(`/proc/${child.pid}/stat`, 'utf8')).toContain(') T '), 10_000);
  await expectSeen();
});

test('a restore undoes a write through a mapping', async () => {
  const { directory, run, onDisk, expectSeen } = workspace();
  await run('data = map("file"); data[0] = b"a"');
  await expectSeen();
  const before = await directory.scan();
  for (let restore = 0; restore < 3; restore++) {
    await run('data[1] = b"b"; data = map("file")');
    await directory.restore(before);
    expect(onDisk().toString()).toBe('a...');
  }
});

test('the index that SQLite maps beside its log is seen to change', async () => {
  const { run, expectSeen } = workspace();
  await run('db = sqlite3.connect("db"); db.executescript("pragma journal_mode = wal; create table t (n)")');
  for (let n = 0; n < 3; n++) {
    await run(`db.execute("insert into t values (${n})"); db.commit()`);
    await expectSeen('db-shm');
  }
});

test('an open mapping is seen on tmpfs, where a write after a read moves no time', async (context) => {
  needs(context, 'tmpfs', 'test -w /dev/shm');
  const folder = fs.mkdtempSync('/dev/shm/pawl-test-');
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const { run, expectSeen } = workspace(folder);
  await expectSeen();
  await run('data = map("file"); data[1] = data[0].replace(b".", b"a")');
  await expectSeen();
});

test('writes are seen when a paused process belongs to another user, as in a container', async () => {
  const { child, run, expectSeen } = workspace();
  refused.add(`/proc/${child.pid}/maps`);
  for (const line of ['data = map("file"); data[0] = b"a"', 'data[1] = b"b"']) {
    await run(line);
    child.kill('SIGSTOP');
    await vi.waitFor(() => expect(fs.readFileSync(`/proc/${child.pid}/stat`, 'utf8')).toContain(') T '), 10_000);
    await expectSeen();
    child.kill('SIGCONT');
  }
});
