import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { needs } from '../e2e/needs.js';
import { scratch, writeFiles } from '../e2e/scratch.js';
import { stampFolders } from './folder-stamps.js';
import { Inotify } from './inotify.js';
import { WatchedFolders } from './watched-folders.js';

beforeEach((context) => needs(context, 'Linux, with Python', 'test -d /proc/sys/fs/inotify && python3 -V'));

const FOLDERS = ['.', 'a', 'a/inner', 'b'];

const withStats = (listings) => new Map(listings.map((listing) => [listing, fs.lstatSync(listing.path)]));

async function watchedTree(limit = 100) {
  const root = writeFiles(join(scratch(), 'tree'), { 'a/file': '....', 'a/inner/file': '....', 'b/file': '....' });
  const inotify = await Inotify.open(limit);
  const watched = new WatchedFolders(inotify);
  const listingOf = (folder) => {
    const names = fs.readdirSync(join(root, folder)).filter((name) => name.startsWith('file'));
    return { path: join(root, folder), names: names.join('/'), count: names.length };
  };
  /** The folders that had to be looked at. Their stamps, and the others', must be what a full look finds. */
  const looked = async () => {
    const listings = FOLDERS.map(listingOf);
    let asked;
    const stamps = await watched.stamp(withStats(listings), (changed) => stampFolders((asked = changed)));
    const truth = await stampFolders(listings);
    expect(listings.map((listing) => stamps.get(listing))).toEqual(listings.map((listing) => truth.get(listing)));
    return FOLDERS.filter((_, at) => asked.includes(listings[at]));
  };
  expect(await looked()).toEqual(FOLDERS);
  const sh = (script) => execFileSync('sh', ['-ec', script], { cwd: root, env: { ...process.env, OUT: scratch() } });
  return { root, inotify, watched, looked, sh };
}

const MAPPED_WRITE = `python3 -c 'import mmap; f = open("b/file", "r+b"); mmap.mmap(f.fileno(), 0)[0] = 65'`;

test.for([
  ['a write', 'echo more >> b/file'],
  ['a new mode', 'chmod 700 b/file'],
  ['a new time', 'touch -d @1000 b/file'],
  ['a new file', 'touch b/other'],
  ['a file moved over another', 'echo new > b/draft; mv b/draft b/file'],
  ['a write through a hard link elsewhere, which is then removed', 'ln b/file $OUT/x; echo more >> $OUT/x; rm $OUT/x'],
  ['a write through a mapping that has ended', MAPPED_WRITE],
])('after %s, only that folder is looked at, and only once', async ([, script]) => {
  const { looked, sh } = await watchedTree();
  for (let time = 0; time < 2; time++) {
    expect(await looked()).toEqual([]);
    sh(time === 0 ? script : `rm -f b/other; ${script}`);
    expect((await looked()).filter((folder) => folder !== '.')).toEqual(['b']);
  }
});

test('a folder is looked at when another has come to its path by a move further up', async () => {
  const { looked, sh } = await watchedTree();
  sh('cp -a a other; mv a $OUT/a; mv other a');
  expect(await looked()).toEqual(['.', 'a', 'a/inner']);
  sh('echo more >> a/inner/file');
  expect(await looked()).toContain('a/inner');
});

test('when the kernel drops events, every folder is looked at, and a file that was replaced meanwhile is watched', async () => {
  const { root, inotify, looked, sh } = await watchedTree();
  const room = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  for (let n = 0; n < room; n++) fs.chmodSync(join(root, 'a/file'), n % 2 ? 0o600 : 0o644);
  sh('ln b/file $OUT/old; echo new > b/draft; mv b/draft b/file');
  expect([await looked(), inotify.overflows]).toEqual([FOLDERS, 1]);
  await looked();
  expect(await looked()).toEqual([]);
  sh('ln b/file $OUT/x; echo more >> $OUT/x');
  expect(await looked()).toEqual(['b']);
});

test('a folder for which no watches are left is looked at every time', async () => {
  const { looked } = await watchedTree(5);
  expect([await looked(), await looked()]).toEqual([['b'], ['b']]);
});

test('the watches of a tree that has gone are given back', async () => {
  const { root, inotify, watched } = await watchedTree();
  expect(inotify.freeWatches).toBe(93);
  fs.rmSync(root, { recursive: true });
  await watched.stamp(withStats([{ path: scratch(), names: '', count: 0 }]), stampFolders);
  expect(inotify.freeWatches).toBe(99);
});
