import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratch, writeFiles } from '../e2e/scratch.js';
import { Directory } from './directory.js';
import { remove } from './disk.js';
import { globTest } from './globs.js';
import { contentOf } from './manifests.js';
import { FolderStorage } from './storage.js';
import { Store } from './store.js';
import { changes, EMPTY_TREE, nodeAt, touched, treeOf } from './tree.js';

vi.mock('./tree-stamps.js', () => import('../e2e/small-trees-stamped.js'));

const storeIn = (folder) => new Store(new FolderStorage(folder));
const inside = (folder, name) => Buffer.concat([Buffer.from(folder), Buffer.from(`/${name}`, 'latin1')]);
const pathsIn = (tree) => [...changes(EMPTY_TREE, tree)].map(({ path }) => path);

/** A file that has only just changed is not trusted to the cache, so this lets the files age. */
function letFilesAge() {
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => void vi.useRealTimers());
}

function workspace(files) {
  const store = storeIn(scratch());
  const root = writeFiles(join(scratch(), 'work'), files);
  return { store, root, directory: new Directory(root, store.blobs) };
}

/** All that a snapshot must keep, read without any of its code. */
function survey(path) {
  const stats = fs.lstatSync(path);
  const [mode, microseconds] = [stats.mode, Math.round(stats.mtimeMs * 1000)];
  if (stats.isSymbolicLink()) return { microseconds, target: fs.readlinkSync(path, 'latin1') };
  if (stats.isFIFO()) return 'pipe';
  fs.chmodSync(path, 0o700);
  const content = stats.isFile()
    ? fs.readFileSync(path, 'latin1')
    : new Map(fs.readdirSync(path, 'latin1').map((name) => [name, survey(inside(path, name))]));
  fs.chmodSync(path, mode & 0o7777);
  return { mode, microseconds, content };
}

function build(path, { kind, mode, seconds, text, entries }) {
  if (kind === 'link') fs.symlinkSync(Buffer.from(text, 'latin1'), path);
  else if (kind === 'file') fs.writeFileSync(path, text, 'latin1');
  else fs.mkdirSync(path);
  for (const [name, entry] of entries ?? []) build(inside(path, name), entry);
  if (kind !== 'link') fs.chmodSync(path, mode);
  fs.lutimesSync(path, String(seconds), String(seconds));
}

/** Changes what is there in place, wherever the kinds allow, as a careless test would. */
async function dirty(path, entry, spare) {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isSymbolicLink()) fs.chmodSync(path, 0o700);
  if (stats?.isDirectory() && entry.kind === 'folder') {
    for (const [name, inner] of entry.entries) await dirty(inside(path, name), inner, spare);
    fs.chmodSync(path, entry.mode);
  } else if (stats?.isFile() && entry.kind === 'file') {
    fs.writeFileSync(path, entry.text, 'latin1');
    fs.chmodSync(path, stats.mode);
    fs.utimesSync(path, stats.atime, String(stats.mtimeMs / 1000));
  } else {
    if (stats) fs.renameSync(path, spare);
    await remove(spare);
    build(path, entry);
  }
}

// Few names, so that two folders clash often. Only Linux takes names that are not UTF-8.
const oddName = process.platform === 'linux' ? '\xff\xfe' : 'odd';
const names = fc.constantFrom('a', 'b', '__proto__', '-x *\n\\', 'caf\xc3\xa9', oddName);
const seconds = fc.constantFrom(0, -86_400.000_123, 1_700_000_000.123_456, 1_700_000_000.999_999, 4_000_000_000.5);
const entryOf = (kind, fields) => fc.record({ kind: fc.constant(kind), seconds, ...fields });
const files = entryOf('file', {
  mode: fc.constantFrom(0o644, 0o755, 0o444, 0o000, 0o4755),
  text: fc.constantFrom('', 'one', 'two', '\x00\r\xff'),
});
const links = entryOf('link', { text: fc.constantFrom('a', '..', 'nowhere', oddName) });
const foldersOf = (depth) =>
  entryOf('folder', {
    mode: fc.constantFrom(0o755, 0o700, 0o555, 0o400, 0o000, 0o1777),
    entries: fc.uniqueArray(fc.tuple(names, fc.oneof(files, files, links, ...(depth ? [foldersOf(depth - 1)] : []))), {
      selector: ([name]) => name,
    }),
  });
const roots = foldersOf(2).map((root) => ({ ...root, mode: 0o755 }));

test('a saved snapshot, restored over any other folder, equals the original', async () => {
  letFilesAge();
  const [kept, top] = [scratch(), scratch()];
  const [source, copy, spare] = ['source', 'copy', 'spare'].map((name) => join(top, name));
  const survives = async (original, mess) => {
    await remove(source);
    build(source, original);
    const expected = survey(source);
    const writer = storeIn(kept);
    const id = await writer.trees.save(await new Directory(source, writer.blobs).scan());
    expect(survey(source)).toEqual(expected);

    const reader = storeIn(kept);
    const directory = new Directory(copy, reader.blobs);
    await directory.restore(await reader.trees.load(id));
    await waitForTick(top);
    await dirty(copy, mess, spare);
    await directory.restore(await reader.trees.load(id));
    expect(survey(copy)).toEqual(expected);
    expect(await reader.trees.save(await directory.scan())).toBe(id);
  };
  await fc.assert(fc.asyncProperty(roots, roots, survives), { seed: 1, numRuns: 60 });
});

test('over a history of edits, a kept folder is scanned and restored as a new one would be', async () => {
  letFilesAge();
  const store = storeIn(scratch());
  const step = fc.record({ edit: fc.option(roots, { freq: 2 }), mess: fc.option(roots, { freq: 2 }) });
  const open = (folder) => ({
    ...folder,
    mode: 0o755,
    entries: folder.entries.map(([name, entry]) => [name, entry.entries ? open(entry) : entry]),
  });
  const keepsUp = async (first, steps) => {
    const top = scratch();
    const [source, copy, spare] = ['source', 'copy', 'spare'].map((name) => join(top, name));
    const [agent, tester] = [new Directory(source, store.blobs), new Directory(copy, store.blobs)];
    const idOf = async (directory) => store.trees.save(await directory.scan());
    build(source, open(first));
    for (const { edit, mess } of steps) {
      // A folder is passed over only on the third look, so each state gets that many.
      for (let look = 0; look < 3; look++) {
        const tree = await agent.scan();
        await tester.restore(tree);
        expect(await store.trees.save(tree)).toBe(await idOf(new Directory(source, store.blobs)));
        expect(await idOf(new Directory(copy, store.blobs))).toBe(await store.trees.save(tree));
      }
      await waitForTick(top);
      if (edit) await overwrite(source, open(edit), spare);
      if (mess) await overwrite(copy, open(mess), spare);
    }
  };
  await fc.assert(fc.asyncProperty(roots, fc.array(step, { minLength: 4, maxLength: 4 }), keepsUp), {
    seed: 2,
    numRuns: 25,
  });
});

/** Like `dirty`, but a folder is touched only if a name in it changes. */
async function overwrite(path, entry, spare) {
  if (entry.kind !== 'folder' || !fs.lstatSync(path, { throwIfNoEntry: false })?.isDirectory())
    return dirty(path, entry, spare);
  for (const [name, inner] of entry.entries) await overwrite(inside(path, name), inner, spare);
}

/** Returns once the file system's clock has moved on, as it would have if the files had really aged. */
async function waitForTick(folder) {
  const stamp = () => (fs.chmodSync(folder, 0o700), fs.statSync(folder).ctimeMs);
  const before = stamp();
  await vi.waitUntil(() => stamp() > before, { interval: 1, timeout: 5000 });
}

test.each([
  ['at once', () => {}],
  ['to an old file', letFilesAge],
])('an edit that keeps the size and the time is seen and undone, when made %s', async (_, age) => {
  const { root, directory } = workspace({ file: 'one' });
  const write = (text) => (fs.writeFileSync(join(root, 'file'), text), fs.utimesSync(join(root, 'file'), 5, 5));
  write('one');
  if (age === letFilesAge) await waitForTick(root);
  age();
  const before = await directory.scan();
  write('two');
  expect([...changes(before, await directory.scan())]).toEqual([{ path: 'file', change: 'changed' }]);
  await directory.restore(before);
  expect(fs.readFileSync(join(root, 'file'), 'utf8')).toBe('one');
});

test('an unchanged file is neither read nor copied again', async () => {
  letFilesAge();
  const { store, root, directory } = workspace({ 'still/a': 'a', 'busy/b': 'b', 'busy/c': 'c' });
  const before = await directory.scan();
  const [reads, copies] = [vi.spyOn(store.blobs, 'putFile'), vi.spyOn(store.blobs, 'copyTo')];
  expect(await directory.scan()).toBe(before);

  writeFiles(root, { 'busy/b': 'edited' });
  expect(nodeAt(await directory.scan(), 'still')).toBe(nodeAt(before, 'still'));
  await directory.restore(before);
  await directory.restore(touched(before, 1e6));
  expect(reads.mock.calls.map(([file]) => file)).toEqual([join(root, 'busy/b')]);
  expect(copies.mock.calls.map(([, file]) => file)).toEqual([join(root, 'busy/b')]);
});

test('a folder that nothing has touched is not listed again, and an edit in place is still seen and undone', async () => {
  letFilesAge();
  const { root, directory } = workspace({ 'still/a': 'one', 'busy/a': 'one' });
  const asked = [];
  const leaveOut = (path) => (asked.push(path), false);
  await directory.scan(leaveOut);
  const before = await directory.scan(leaveOut);
  for (let look = 0; look < 2; look++) await directory.restore(before);

  await waitForTick(scratch());
  asked.length = 0;
  fs.writeFileSync(join(root, 'busy/a'), 'two');
  expect([...changes(before, await directory.scan(leaveOut))]).toEqual([{ path: 'busy/a', change: 'changed' }]);
  expect(asked).toEqual(['busy/a']);
  await directory.restore(before);
  expect(fs.readFileSync(join(root, 'busy/a'), 'utf8')).toBe('one');
});

test('a file that a scan leaves out is still put back by a restore', async () => {
  letFilesAge();
  const { root, directory } = workspace({ 'folder/kept': 'one', 'folder/left.log': 'one' });
  const tree = await directory.scan();
  await directory.scan(globTest(['*.log']));
  await directory.restore(tree);
  await directory.scan(globTest(['*.log']));
  await waitForTick(scratch());
  fs.writeFileSync(join(root, 'folder/left.log'), 'two');
  await directory.restore(tree);
  expect(fs.readFileSync(join(root, 'folder/left.log'), 'utf8')).toBe('one');
});

test('a file too large to hold in memory comes back whole', async () => {
  const bytes = Buffer.alloc(3 * 2 ** 20 + 1, 'pattern');
  const { store, directory } = workspace({ large: bytes });
  const copy = scratch();
  await new Directory(copy, store.blobs).restore(await directory.scan());
  expect(fs.readFileSync(join(copy, 'large')).equals(bytes)).toBe(true);
});

test('restoring one name of a hard-linked file leaves its other names alone', async () => {
  letFilesAge();
  const { root, directory } = workspace({ a: 'same', b: 'same' });
  fs.chmodSync(join(root, 'b'), 0o600);
  const [expected, tree] = [survey(root), await directory.scan()];
  fs.rmSync(join(root, 'b'));
  fs.linkSync(join(root, 'a'), join(root, 'b'));
  await directory.scan();
  await directory.restore(tree);
  expect(survey(root)).toEqual(expected);
});

test('no link out of the folder is followed, in a scan or a restore', async () => {
  const outside = scratch({ file: 'private' });
  const untouched = survey(outside);
  const { root, directory } = workspace({ 'folder/file': 'mine', file: 'mine' });
  const [expected, tree] = [survey(root), await directory.scan()];

  for (const [name, target] of Object.entries({ folder: outside, file: join(outside, 'file'), extra: outside })) {
    fs.rmSync(join(root, name), { recursive: true, force: true });
    fs.symlinkSync(target, join(root, name));
  }
  expect([...(await directory.scan()).entries.values()].map(({ kind }) => kind)).toEqual(['link', 'link', 'link']);
  await directory.restore(tree);
  expect(survey(root)).toEqual(expected);

  fs.rmSync(root, { recursive: true });
  fs.symlinkSync(outside, root);
  expect(await directory.scan()).toBe(EMPTY_TREE);
  await directory.restore(tree);
  expect(survey(root)).toEqual(expected);
  expect(survey(outside)).toEqual(untouched);
});

test('a pipe is left out of a scan, and cleared by a restore', async () => {
  const { root, directory } = workspace({ file: 'text' });
  const [expected, tree] = [survey(root), await directory.scan()];
  execFileSync('sh', ['-c', 'rm file; mkfifo file extra'], { cwd: root });
  expect(pathsIn(await directory.scan())).toEqual([]);
  await directory.restore(tree);
  expect(survey(root)).toEqual(expected);
});

test('a file that was restored a moment ago is not copied again, unless its bytes have changed', async () => {
  const { blobs } = new Store(new FolderStorage(scratch()));
  const tree = await new Directory(scratch({ file: 'same' }), blobs).scan();
  const copy = new Directory(scratch(), blobs);
  // With the clock stopped, the file's times never become old enough to be trusted.
  vi.setSystemTime(Date.now());
  onTestFinished(() => void vi.useRealTimers());
  await copy.restore(tree);
  const copies = vi.spyOn(blobs, 'copyTo');
  await copy.restore(tree);
  expect(copies).not.toHaveBeenCalled();
  fs.writeFileSync(join(copy.path, 'file'), 'else');
  await copy.restore(tree);
  expect(fs.readFileSync(join(copy.path, 'file'), 'utf8')).toBe('same');
});

test('a nest deeper than a path can be long is cut short in a scan, and cleared by a restore', async () => {
  const { store, root, directory } = workspace({ 'd/file': 'text' });
  const [expected, tree] = [survey(root), await directory.scan()];
  // No path reaches the bottom, so the nest is grown from the top, 400 folders at a time.
  const levels = 'd/'.repeat(400);
  for (let round = 0; round < 6; round++) {
    fs.mkdirSync(join(root, 'new', levels), { recursive: true });
    fs.renameSync(join(root, 'd'), join(root, 'new', levels, 'd'));
    fs.renameSync(join(root, 'new'), join(root, 'd'));
  }
  writeFiles(root, { shallow: 'text' });

  const deep = await directory.scan(globTest(['*.log']));
  expect(pathsIn(deep)).toEqual(['shallow']);
  const loaded = await storeIn(store.files.folder).trees.load(await store.trees.save(deep));
  expect(contentOf(loaded)).toBe(contentOf(deep));
  await directory.restore(tree);
  expect(survey(root)).toEqual(expected);
});

test('a scan leaves out what the globs name', async () => {
  const { directory } = workspace({ 'build/a': '', 'src/build': '', 'src/é.log': '', 'src/keep.log': '', 'A.LOG': '' });
  const tree = await directory.scan(globTest(['build/', '*.log', '!keep.log']));
  expect(pathsIn(tree)).toEqual(['A.LOG', 'src/build', 'src/keep.log']);
});

test.each(['..', '.', '', 'a/b', 'a\0'])('a manifest that holds the name %j is refused', async (name) => {
  const folder = scratch();
  const id = await storeIn(folder).trees.save(treeOf([[name, EMPTY_TREE]]));
  await expect(storeIn(folder).trees.load(id)).rejects.toThrow('holds the name');
});

test('a blob is named by a hash, never by a path', () => {
  expect(() => storeIn(scratch()).blobs.get('../run.json')).toThrow('not the hash of a blob');
});
