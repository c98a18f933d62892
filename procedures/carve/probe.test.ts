import { expect, test } from 'vitest';
import { EMPTY_TREE, treeOf } from '../../store/tree.js';
import { findingOf } from './probe.js';

const FILE = { kind: 'file', mode: 0o644, mtime: 0, blob: '' };
const PROJECT = {
  solution: treeOf([['lib.py', FILE]]),
  tests: EMPTY_TREE,
  cut: { runsAtImport: (_: string, line: number) => line === 1 },
};
const TEST = 'test_lib.py::test_one';
const UNLOADED = [{ within: 'test_lib.py::', reason: 'the file did not load' }];

test.for([
  ['a trace through the top of a module', 'lib.py:1: in <module>', UNLOADED, { stays: 'atImport' }],
  ['a trace through a function alone', 'lib.py:7: in one', UNLOADED, { tests: [TEST] }],
  ['a test file that does not load, and no trace', '', UNLOADED, { stays: 'atImport' }],
  ['a failed test, and no trace', '', [], { tests: [TEST] }],
])('what a probe finds from %s', ([, log, gaps, finding]) => {
  expect(findingOf({ tests: new Map(), gaps, log }, { passing: [TEST], log: '' }, PROJECT)).toEqual(finding);
});
