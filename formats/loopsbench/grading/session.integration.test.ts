import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Obligations } from '../../../dags/obligations.js';
import { needs } from '../../../e2e/needs.js';
import { scratch } from '../../../e2e/scratch.js';
import { judge } from './session.js';
import { Owners } from './owners.js';
import { parseResultsJson } from './results-json.js';

const TESTS = [
  { unit: 'a', aliases: ['a', '1'], names: ['test_a', 'TestA', 'does a', 'test_shared'] },
  { unit: 'b', aliases: ['b', '2'], names: ['test_b', 'TestB', 'does b', 'test_shared'] },
];
const SPEC = { tests: TESTS, lastUnit: 'b', sources: [{ format: 'terminal-text', path: null }] };
const ENDING = '__loopsbench_pytest_session_tail__';

/** The units that pass, beside upstream's verdict. */
async function outcomeOf(output: string, run = {}, spec = {}) {
  const judged = await judge({ ...SPEC, ...spec }, { output, exitCode: 0, cutOff: null, files: new Map(), ...run });
  const passing = [...judged.reports].filter(([id, report]) => new Obligations(id, null).tally(report).passes);
  return { ...judged, passing: passing.map(([id]) => id).join(' '), resolved: judged.upstream.resolved };
}

test.for([
  ['run.py::test_unit[2]', ['b']],
  ['tests/a/run.py::test_unit[2]', ['b']],
  ['tests/a/run.py::test_unit[3]', []],
  ['../tests/a/deep/x.py::test_b', ['a']],
  ['a/x.py::test_other', ['a']],
  ['x.py::Class::test_b[tests/a/x]', ['b']],
  ['x.py::test_shared', ['a', 'b']],
  ['example.com/m > TestA/sub', ['a']],
  ['x.py::test_other', []],
])('%s belongs to %j', ([name, units]) => {
  expect(new Owners(TESTS).of(name)).toEqual(units);
});

test.for([
  ['pytest lines', 'x.py::test_a PASSED\nPASSED x.py::test_b', 0, 'a b', true],
  ['Go', '--- PASS: TestA (0.00s)\n--- FAIL: TestB (0.00s)', 0, 'a', false],
  ['Jest', '    ✓ does a (3 ms)\n    ✓ does b', 0, 'a b', true],
  ['announced cases', '--- test_a ---\n[passed] test_a\n[passed] test_b', 0, 'a', true],
  ['Maven', '[ERROR] test_a  Time elapsed: 1 s  <<< FAILURE!', 1, '', false],
  ['silence', '', 0, '', false],
  ['bare totals', 'OK (3 tests, 3 assertions)', 0, '', false],
  ['a pass after a failure', 'x.py::test_a FAILED\nx.py::test_a PASSED\nx.py::test_b PASSED', 0, 'b', true],
  ['a failure of no unit', 'x.py::test_a PASSED\nx.py::test_b PASSED\nx.py::test_c FAILED', 0, 'a', false],
  ['an exit code that no test explains', 'x.py::test_a PASSED\nx.py::test_b PASSED', 1, 'a', false],
  ['an exit code that a test explains', 'x.py::test_a FAILED\nx.py::test_b PASSED', 1, 'b', false],
  ['a forged exit mark', 'x.py::test_a PASSED\n=== 1 passed ===\n__EXIT__0', 1, 'a', false],
  ['skips alone', 'x.py::test_a SKIPPED\n=== 1 skipped in 0.1s ===', 0, '', true],
  ['a closing line over a failure', 'x.py::test_a FAILED\n=== 1 passed, 0 failed ===', 0, '', true],
  ['the exit code of timeout', 'x.py::test_a PASSED\nx.py::test_b PASSED', 124, 'a', null],
])('reads %s', async ([, output, exitCode, passing, resolved]) => {
  expect(await outcomeOf(output, { exitCode })).toMatchObject({ passing, resolved });
});

test('nothing passes in a suite that was cut off', async () => {
  const outcome = await outcomeOf('x.py::test_a PASSED', { cutOff: 'timed out after 1s' });
  expect(outcome).toMatchObject({ passing: '', upstream: { resolved: null, reason: 'the suite timed out after 1s' } });
});

test.for([
  ['x.py::test_a PASSED\nx.py::test_b PASSED', 'a b rest'],
  ['x.py::test_a PASSED\nx.py::test_b PASSED\nx.py::test_c FAILED', 'a b'],
  ['', ''],
])('a catch-all blocks only for a reason: %j', async ([output, passing]) => {
  expect(await outcomeOf(output, {}, { lastUnit: 'rest' })).toMatchObject({ passing });
});

test.for([
  ['workspace-results-json', '{"a": {"x": "ok"}, "b": {"x": {"status": 1}}}', true, 'a b', true],
  ['workspace-results-json', '{"a": {"x": true}, "b": {"x": true}}', false, '', true],
  ['workspace-results-json', '[', true, '', null],
  ['pytest-text', 'PASSED x.py::test_a\nFAILED x.py::test_b - why', true, 'a', false],
  ['native-text', '--- PASS: TestA (0s)\n--- PASS: TestB (0s)', true, 'a b', true],
])('reads a file of %s: %s', async ([format, text, isFresh, passing, resolved]) => {
  const files = new Map([['/results', { text, isFresh }]]);
  const sources = [{ format, path: '/results', required: true }];
  expect(await outcomeOf('', { files }, { sources })).toMatchObject({ passing, resolved });
});

test('results in JSON pass only by a known word', () => {
  const property = fc.property(fc.string(), fc.string(), (name, word) => {
    expect(parseResultsJson(JSON.stringify({ [name]: `?${word}` }))).toEqual([[name, 'error']]);
  });
  fc.assert(property, { seed: 1 });
});

test('no other lines hide a failure, and what Pawl resolves LoopsBench does too', async () => {
  const line = fc.constantFrom(
    ...['x.py::test_a PASSED', 'x.py::test_b PASSED', 'x.py::test_c ERROR', '--- PASS: TestB (0s)', '✓ does a'],
    ...['=== test session starts ===', '=== PASSES ===', '=== 2 passed in 0.1s ===', '__EXIT__0', 'noise'],
  );
  const property = fc.asyncProperty(fc.array(line), fc.nat(1), async (lines, exitCode) => {
    const { passing, resolved } = await outcomeOf(lines.join('\n'), { exitCode });
    expect(passing !== 'a b' || (resolved && exitCode === 0)).toBe(true);
    expect((await outcomeOf(['x.py::test_a FAILED', ...lines].join('\n'))).passing).not.toContain('a');
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

describe('real pytest', () => {
  const EACH_FOLDER =
    'for unit in a b; do python3 -m pytest ../tests/$unit/test_it.py -rA || status=1; done; exit $status';
  const PASSES = 'def test_it():\n    print("x.py::test_c FAILED")\n';

  function pytest(context, script: string, files) {
    needs(context, 'pytest', 'python3 -m pytest --version');
    const cwd = join(scratch({ 'workspace/README': '', ...files }), 'workspace');
    const { stdout, status } = spawnSync('sh', ['-c', script], { cwd, encoding: 'utf8' });
    return outcomeOf(stdout, { exitCode: status });
  }

  test('run once for each folder', async (context) => {
    const outcome = await pytest(context, EACH_FOLDER, { 'tests/a/test_it.py': PASSES, 'tests/b/test_it.py': PASSES });
    expect(outcome).toMatchObject({ passing: 'a b', resolved: true });
    expect(outcome.upstream.tests).toMatchObject({ 'a/test_it.py::test_it': 'passed', [ENDING]: 'passed' });
  });

  test("one unit's import error does not block another", async (context) => {
    const files = { 'tests/a/test_it.py': 'import nothing_there\n', 'tests/b/test_it.py': PASSES };
    expect(await pytest(context, EACH_FOLDER, files)).toMatchObject({ passing: 'b', resolved: false });
  });

  test('a unit whose run dies halfway does not pass', async (context) => {
    const dies = `import os\n${PASSES}def test_more():\n    os._exit(0)\n`;
    const files = { 'tests/a/test_it.py': dies, 'tests/b/test_it.py': PASSES };
    expect(await pytest(context, EACH_FOLDER.replace('-rA', '-v'), files)).toMatchObject({ passing: 'b' });
  });

  test('test_unit[n], stopped at the first failure', async (context) => {
    const runner = 'import pytest\n@pytest.mark.parametrize("n", [1, 2])\ndef test_unit(n):\n    assert n == 1\n';
    const outcome = await pytest(context, 'python3 -m pytest ../tests -xv -rA', { 'tests/test_runner.py': runner });
    expect(outcome).toMatchObject({ passing: 'a', resolved: false });
  });
});
