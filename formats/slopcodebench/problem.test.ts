import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { beforeEach, expect, test, vi } from 'vitest';
import { scratch } from '../../e2e/scratch.js';
import { problemFiles } from '../../e2e/slopcodebench-problem.js';
import { loadTask } from '../../tasks/load.js';
import { slopCodeBench } from './index.js';
import { testsIn } from './pytest-run.js';

const load = (files) => loadTask(scratch(files), [slopCodeBench]);

beforeEach(() => {
  vi.stubEnv('PAWL_CACHE', scratch());
  return () => vi.unstubAllEnvs();
});

test('a problem is a staged chain without canaries, and reads the same with a BOM and CRLF', async () => {
  const windows = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const clean = problemFiles({ notes: 'none' });
  const saved = {
    ...clean,
    'config.yaml': windows(clean['config.yaml']),
    'checkpoint_1.md': windows(clean['checkpoint_1.md']),
  };
  for (const files of [clean, saved]) {
    const task = await load(files);
    expect(task).toMatchObject({
      staged: true,
      units: [
        { id: 'checkpoint_1', requirement: '`python say.py` says hello.\n' },
        { needs: ['checkpoint_1'] },
        { retires: ['checkpoint_1', 'checkpoint_2'] },
      ],
      warnings: [expect.stringContaining('notes: unknown key')],
    });
    expect(readFileSync(task.gold.get('checkpoint_2'), 'utf8')).toContain('-print("hello")\n+print("hello world")\n');
  }
});

test.for([
  [{}, { 'checkpoint_2.md': undefined }, /checkpoint_2\.md: missing/],
  [{}, { 'tests/test_checkpoint_3.py': undefined }, /test_checkpoint_3\.py: missing/],
  [{}, { 'config.yaml': undefined }, /config\.yaml: missing/],
  [{ static_assets: { data: { path: 'data' } } }, {}, /data: missing/],
  [{ static_assets: { data: { path: '../data' } } }, {}, /relative path/],
  [{ pass_policy: 'any' }, {}, /config\.yaml:\d+:\d+: pass_policy: unknown key/],
  [{ checkpoints: { checkpoint_1: { include_prior_test: false } } }, {}, /Did you mean "include_prior_tests"/],
])('%j with %j is refused', async ([config, files, message]) => {
  await expect(load(problemFiles(config, files))).rejects.toThrow(message);
});

const SPEC = { stages: [{ name: 'a' }, { name: 'b' }], markers: [['slow', 'functionality']] };

test.for([
  ['a', ['error'], 'regression'],
  ['b', ['regression', 'error'], 'error'],
  ['b', ['slow', 'regression'], 'regression'],
  ['b', ['slow'], 'functionality'],
  ['b', ['other'], 'core'],
])('at checkpoint b, a test of %s with the marks %j is in the group %s', ([stage, keywords, group]) => {
  const tests = [{ nodeid: `.evaluation_tests/test_${stage}.py::test_x`, outcome: 'error', keywords }];
  expect(testsIn(JSON.stringify({ tests }), SPEC, 1)).toEqual([
    { name: `test_${stage}.py::test_x`, verdict: 'failed', group },
  ]);
});

test('a text that is no report has no tests', () => {
  const hasNone = (text: string) => testsIn(text, SPEC, 0).length === 0;
  fc.assert(fc.property(fc.oneof(fc.json(), fc.string()), hasNone), { seed: 18 });
});
