import { expect, test } from 'vitest';
import { changes, EMPTY_TREE, nodeAt, overlay, treeOf } from '../store/tree.js';
import { Protection } from './protection.js';

/** A text that begins with `->` is a link. */
function tree(files) {
  const nest = ([name, ...rest], node) => treeOf([[name, rest.length > 0 ? nest(rest, node) : node]]);
  const leaf = (text) =>
    text.startsWith('->')
      ? { kind: 'link', mtime: 1, target: text }
      : { kind: 'file', mode: 0o644, mtime: 1, blob: text };
  return Object.entries(files).reduce(
    (all, [path, text]) => overlay(all, nest(path.split('/'), leaf(text))),
    EMPTY_TREE,
  );
}

const start = { 'src/a': 'stub', 'spec/one': 'strict', 'spec/two': 'strict', 'tests/hidden': 'sample' };
const hidden = { 'tests/hidden': 'real' };

function guard(snapshot, globs = ['spec/']) {
  const guarded = new Protection(globs, tree(start), tree(hidden)).guard(tree(snapshot));
  return {
    tree: guarded.tree,
    overruled: guarded.overruled.map(({ change, path }) => `${change} ${path}`),
    kept: [...changes(tree({ ...start, ...hidden }), guarded.tree)].map(({ path }) => path),
  };
}

test('honest work is kept, with the hidden files over it', () => {
  const work = { 'src/a': 'built', 'tests/mine': 'new', unittest: 'a program', 'src/alias': '->a' };
  expect(guard({ ...start, ...work })).toMatchObject({ overruled: [], kept: Object.keys(work).sort() });
});

test('protected and hidden files are put back, newer than anything built from them', () => {
  const guarded = guard({ 'src/a': 'stub', 'spec/one': 'lax', 'spec/three': 'new', 'tests/hidden': 'lax' });
  expect(guarded.overruled).toEqual([
    'changed spec/one',
    'added spec/three',
    'removed spec/two',
    'changed tests/hidden',
  ]);
  expect(guarded.kept).toEqual([]);
  const isNewer = (path) => nodeAt(guarded.tree, path).mtime > 1;
  expect(['spec/one', 'tests/hidden', 'src/a'].map(isNewer)).toEqual([true, true, false]);
});

test('a link in place of a protected or hidden folder is replaced', () => {
  expect(guard({ 'src/a': 'stub', spec: '->src', tests: '->src' }).kept).toEqual([]);
});

test.each([
  'conftest.py',
  'deep/er/conftest.py',
  'pytest/__main__.py',
  'venv/lib/site-packages/hook.pth',
  'node_modules/.bin/jest',
  'web/node_modules/tape/index.js',
  'jest.config.cjs',
  '.cargo/config.toml',
])("%s never reaches the tester, whatever the task's globs", (path) => {
  expect(guard({ ...start, [path]: 'pass' }, [`!${path}`])).toMatchObject({ overruled: [`added ${path}`], kept: [] });
});

test.each(['pytest', 'src/sitecustomize', '.mvn', '.cargo', 'node_modules', 'node_modules/.bin', 'hook.dist-info'])(
  'a link named %s cannot bring in what a folder of that name could not',
  (path) => {
    expect(guard({ ...start, [path]: '->src' })).toMatchObject({ overruled: [`added ${path}`], kept: [] });
  },
);

test("a path that is exempt keeps the agent's change, and its neighbours do not", () => {
  const file = { kind: 'file', mode: 0o644, mtime: 0, blob: 'x' };
  const snapshot = treeOf([
    ['conftest.py', file],
    ['pytest.ini', file],
  ]);
  const { tree } = new Protection([], treeOf([]), treeOf([]), new Set(['conftest.py'])).guard(snapshot);
  expect([...tree.entries.keys()]).toEqual(['conftest.py']);
});
