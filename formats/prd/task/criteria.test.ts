import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../../dags/input-error.js';
import { scratch, writeFiles } from '../../../e2e/scratch.js';
import { CRITERION_TYPES, readCriteria } from './criteria.js';

const PLAN = 'evaluation/plan.json';
const BASE = { metric: 'm', type: 'shell_interaction' };

function read(plan, files = {}, root = scratch(files)) {
  writeFiles(root, { [PLAN]: typeof plan === 'string' ? plan : JSON.stringify(plan) });
  return readCriteria(join(root, PLAN), root);
}
const typing = (test_input) => [{ ...BASE, testcases: [{ test_command: 'app', test_input }] }];

test.each([
  ['evaluation/a.in', 'beside\n', null],
  ['a.in', 'beside\n', null],
  ['b.in', 'below\n', null],
  ['evaluation\\a.in', 'beside\n', null],
  ['evaluation/gone.in', null, 'evaluation/gone.in'],
  ['login me\nexit', 'login me\nexit', null],
  ['2\\n1', '2\n1', null],
  ['exit', 'exit', null],
  [0, '0', null],
  [['1', '2'], '1\n2', null],
])('reads the input %j', async (written, input, missingInput) => {
  const files = { 'evaluation/a.in': 'beside\r\n', 'evaluation/inputs/b.in': 'below\n', exit: 'a file' };
  expect((await read(typing(written), files))[0].cases).toEqual([{ command: 'app', input, missingInput }]);
});

test.each(['../secret.in', 'link.in'])('reads no file outside the project through %s', async (path) => {
  const root = join(scratch({ 'secret.in': 'secret', 'project/a': '' }), 'project');
  symlinkSync('../secret.in', join(root, 'link.in'));
  expect((await read(typing(path), {}, root))[0].cases[0]).toMatchObject({ input: null, missingInput: path });
});

test('drops cases with no command, and numbers criteria that share a name', async () => {
  const plan = [{ ...BASE, testcases: [{}, { test_command: null }] }, BASE];
  expect(await read(plan)).toMatchObject([
    { metric: 'm', cases: [] },
    { metric: 'm (2)', cases: [] },
  ]);
});

test.each([
  ['', /plan.json: the file is empty/],
  ['[{"metric": "a", "expectedOutput": "3"}]', /Write "expected_output"/],
  ['[\n{"metric": "a"\n"type": 1}]', /plan.json:3: not valid JSON/],
  ['[\n{"metric": "a long name"},\n]\n', /plan.json:3: not valid JSON/],
  [[], /holds no criteria/],
  [[BASE, { type: 'unit_test' }], /criterion 2: it has no "metric"/],
  [[{ ...BASE, type: 'unit_tst' }], /criterion 1 \("m"\): unknown type "unit_tst". Did you mean "unit_test"/],
  [[{ ...BASE, testcases: [{ test_command: {} }] }], /test case 1: "test_command" is not text/],
  [[{ ...BASE, testcases: [{ command: 'app' }] }], /test case 1: unknown key "command". Write "test_command"/],
  [[{ ...BASE, test_cases: [{ test_command: 'app' }] }], /unknown key "test_cases". Write "testcases"/],
])('explains the fault in %j', async (plan, message) => {
  await expect(read(plan)).rejects.toThrow(message);
});

test('every way to write a plan gives the same criteria', async () => {
  const root = scratch();
  const word = fc.stringMatching(/^[a-z]{1,8}$/);
  const meaning = fc.record({ metric: word, type: fc.constantFrom(...CRITERION_TYPES), command: word });
  const property = fc.asyncProperty(meaning, fc.array(word), fc.nat(), async ({ command, ...named }, paths, style) => {
    const lists = paths.length > 0 ? [paths, paths.join(','), paths.join(', ')] : [[], null, undefined];
    const one = { test_command: command };
    const cases = [
      { testcases: [one] },
      { testcases: one },
      { testcases: [{}, one] },
      one,
      { ...one, testcases: [{}] },
    ];
    const entry = { ...named, ...cases[style % 5], expected_output_files: lists[style % 3] };
    const [criterion] = await read(style % 2 ? [entry] : `\ufeff${JSON.stringify(entry)}\r\n`, {}, root);
    expect(criterion).toMatchObject({ ...named, cases: [{ command, input: null }], expectedFiles: paths });
  });
  await fc.assert(property, { seed: 9 });
});

test('any JSON in any field is read, or refused as bad input', async () => {
  const root = scratch();
  const key = fc.constantFrom('metric', 'type', 'testcases', 'test_command', 'test_input', 'input_files');
  const property = fc.asyncProperty(key, fc.jsonValue(), async (name, value) => {
    const outcome = await read([{ ...BASE, test_command: 'app', [name]: value }], {}, root).catch((error) => error);
    expect(outcome instanceof InputError || outcome.length === 1).toBe(true);
  });
  await fc.assert(property, { seed: 9, numRuns: 300 });
});
