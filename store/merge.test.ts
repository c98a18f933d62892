import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeTrees } from './merge.js';
import { EMPTY_TREE, leavesOf, overlay, treeOf } from './tree.js';

const treeWith = (files) =>
  Object.entries(files).reduce((tree, [path, blob]) => {
    const file = { kind: 'file', mode: 0o644, mtime: 5, blob };
    return blob === undefined
      ? tree
      : overlay(
          tree,
          path.split('/').reduceRight((node, name) => treeOf([[name, node]]), file),
        );
  }, EMPTY_TREE);
const rules = {
  isGenerated: (path) => path.startsWith('dist/'),
  mergeFile: async (_, ours, theirs) => ({ blob: `${ours}|${theirs}`, clean: false }),
  mtime: 9,
};
const merged = async (...sides) => {
  const { tree, conflicts } = await mergeTrees(...sides.map(treeWith), rules);
  return { files: new Map(leavesOf(tree)), conflicts };
};

test('a change on either side is kept, or is named as a conflict', async () => {
  const paths = ['a', 'd/b', 'd/c', 'd/e/f'];
  const side = fc.record(Object.fromEntries(paths.map((path) => [path, fc.constantFrom('1', '2', '3', undefined)])));
  const property = fc.asyncProperty(side, side, side, async (base, ours, theirs) => {
    const { files, conflicts } = await merged(base, ours, theirs);
    for (const path of paths) {
      const changes = [...new Set([ours[path], theirs[path]])].filter((blob) => blob !== base[path]);
      expect(conflicts.includes(path)).toBe(changes.length === 2);
      expect(files.get(path)?.blob).toBe(
        changes.length === 0 ? base[path] : changes.filter(Boolean).join('|') || undefined,
      );
    }
  });
  await fc.assert(property, { seed: 8, numRuns: 1000 });
});

test('what is taken in is newer than all that was built, and build output never conflicts', async () => {
  const { files, conflicts } = await merged(
    { src: '1', 'dist/out': '1' },
    { src: '1', 'dist/out': '2' },
    { src: '3', 'dist/out': '3' },
  );
  expect(conflicts).toEqual([]);
  expect([files.get('src').mtime, new Date(files.get('dist/out').mtime / 1000).getUTCFullYear()]).toEqual([9, 2000]);
});

test('a file on one side and a folder on the other is a conflict, but one side alone may make that change', async () => {
  expect((await merged({}, { x: '1' }, { 'x/y': '2' })).conflicts).toEqual(['x']);
  const { files, conflicts } = await merged({ x: '1' }, { x: '1', z: '1' }, { 'x/y': '2' });
  expect([[...files.keys()], conflicts]).toEqual([['x/y', 'z'], []]);
});
