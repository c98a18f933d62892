import { execFileSync } from 'node:child_process';
import { chmodSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../e2e/scratch.js';
import { fileInside, findInside, namesInside, readInside } from './confined.js';

const everything = () => true;

function withTraps() {
  const outside = scratch({ 'inner/secret': 'private', secret: 'private' });
  const root = scratch({ 'notes/é.txt': 'first last', top: '' });
  symlinkSync(outside, join(root, 'door'));
  symlinkSync(join(outside, 'secret'), join(root, 'window'));
  execFileSync('mkfifo', [join(root, 'pipe')]);
  return { root, outside };
}

test('a regular file is read, up to a limit from its end', () => {
  const { root } = withTraps();
  expect([100, 4].map((limit) => String(readInside(root, 'notes/é.txt', limit)))).toEqual(['first last', 'last']);
});

test.each(['door/secret', 'window', 'pipe', 'notes', 'top/below', 'missing', '../OUTSIDE/secret'])(
  '%s is no file inside',
  (name) => {
    const { root, outside } = withTraps();
    const path = name.replace('OUTSIDE', basename(outside));
    expect(fileInside(root, path)).toBeUndefined();
    expect(readInside(root, path, 100)).toBeNull();
  },
);

test('only real folders are listed and searched', async () => {
  const { root } = withTraps();
  expect(['notes', 'door', 'top'].map((folder) => namesInside(root, folder))).toEqual([['é.txt'], [], []]);
  expect(await findInside(root, everything)).toEqual(['notes/é.txt', 'top']);
  expect(await findInside(root, (path) => path.endsWith('.txt'))).toEqual(['notes/é.txt']);
});

test('a root that has become a link holds nothing', async () => {
  const root = join(withTraps().root, 'door');
  expect(readInside(root, 'secret', 100)).toBeNull();
  expect(namesInside(root, 'inner')).toEqual([]);
  expect(await findInside(root, everything)).toEqual([]);
});

test.each([0o000, 0o400])('a folder of mode %i does not stop a search', async (mode) => {
  const root = scratch({ 'locked/file': 'text', open: '' });
  chmodSync(join(root, 'locked'), mode);
  const isRoot = process.getuid() === 0;
  expect(await findInside(root, everything)).toEqual(isRoot ? ['locked/file', 'open'] : ['open']);
  expect(readInside(root, 'locked/file', 100)?.toString()).toBe(isRoot ? 'text' : undefined);
});
