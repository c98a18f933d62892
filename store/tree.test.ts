import { expect, test } from 'vitest';
import { globTest } from './globs.js';
import { contentOf } from './manifests.js';
import { changes, EMPTY_TREE, nodeAt, overlay, splitter, subtree, touched, treeOf, underlay } from './tree.js';

const file = (blob, mode = 0o644) => ({ kind: 'file', mode, mtime: 0, blob });
const link = (target) => ({ kind: 'link', mtime: 0, target });
const folder = (entries) => treeOf(Object.entries(entries));
const [low, high] = [file('low'), file('high')];

const bottom = folder({ both: { ...folder({ a: low, b: low }), mode: 0o700 }, x: link('out'), y: folder({ a: low }) });
const top = folder({ both: folder({ b: high, c: high }), x: folder({ a: high }), y: high });

test('an overlay merges folders and replaces all else, links too', () => {
  const both = { ...folder({ a: low, b: high, c: high }), mode: 0o700 };
  expect(overlay(bottom, top)).toEqual(folder({ both, x: folder({ a: high }), y: high }));
});

test('an underlay only fills gaps', () => {
  const both = { ...folder({ a: low, b: low, c: high }), mode: 0o700 };
  expect(underlay(bottom, top)).toEqual(folder({ both, x: link('out'), y: folder({ a: low }) }));
});

test('changes name the files and links on both sides of a swap', () => {
  expect([...changes(bottom, top)].map(({ change, path }) => `${change} ${path}`)).toEqual([
    ...['removed both/a', 'changed both/b', 'added both/c'],
    ...['removed x', 'added x/a', 'added y', 'removed y/a'],
  ]);
});

test('a new time is no change of content', () => {
  const later = touched(bottom, 7);
  expect([nodeAt(later, 'both/a').mtime, nodeAt(later, 'x').mtime]).toEqual([7, 7]);
  expect([...changes(bottom, later)]).toEqual([]);
  expect(contentOf(later)).toBe(contentOf(bottom));
});

test('content tells apart bytes, modes, targets, names and empty folders, but not their order', () => {
  const nodes = [low, high, file('low', 0o755), link('low'), link('high'), EMPTY_TREE, { ...EMPTY_TREE, mode: 0 }];
  const trees = [EMPTY_TREE, folder({ b: low }), ...nodes.map((a) => folder({ a }))];
  expect(new Set(trees.map(contentOf)).size).toBe(trees.length);
  expect(contentOf(folder({ a: low, b: high }))).toBe(contentOf(folder({ b: high, a: low })));
});

test('one folder at two paths is split by each path, and the parts make the whole', () => {
  const shared = folder({ é: low, b: high });
  const whole = folder({ one: shared, two: shared, three: shared });
  const { matched, rest } = splitter(globTest(['/one/é', 'three/']))(whole);
  expect(matched).toEqual(folder({ one: folder({ é: low }), three: shared }));
  expect(rest).toEqual(folder({ one: folder({ b: high }), two: shared }));
  expect(overlay(rest, matched)).toEqual(whole);
});

test('a path leads through folders only', () => {
  const tree = folder({ é: folder({ a: low }), file: low });
  expect(['é/a', 'é/b', 'file/a'].map((path) => nodeAt(tree, path))).toEqual([low, undefined, undefined]);
  expect([subtree(tree, 'é'), subtree(tree, 'file')]).toEqual([folder({ a: low }), EMPTY_TREE]);
});
