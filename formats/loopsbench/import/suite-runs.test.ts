import { expect, test } from 'vitest';
import { SuiteRuns } from './suite-runs.js';

const tests = ['a', 'b'].map((unit) => ({ unit, aliases: [unit], names: [`test_${unit}`] }));
const suite = new SuiteRuns([{ id: 'a' }, { id: 'untested' }, { id: 'b' }], { tests, lastUnit: 'b' });
const row = (statuses, resolved = false) => ({ is_resolved: resolved, final_test_results: statuses });
const verdicts = (reports) => reports.map((report) => report && [...report.tests.values()].join());

test('a log agrees with results.json, which has cut its paths at tests/', () => {
  const log = '../tests/a/t.py::test_x[1 2] PASSED [ 50%]\n../tests/b/t.py::test_x FAILED [100%]\n__EXIT__1\n';
  const final = row({ 'a/t.py::test_x[1 2]': 'passed', 'b/t.py::test_x': 'failed' });
  expect([suite.canSplit(final), suite.agree(log, final)]).toEqual([true, true]);
  expect(verdicts(suite.final(final))).toEqual(['passed', undefined, 'failed']);
  expect(suite.logged(log).reports).toEqual(suite.final(final));
});

test('the last unit answers for a test of no unit, and for a failure that no test explains', () => {
  const passes = { 't.py::test_a': 'passed', 't.py::test_b': 'passed' };
  const withStray = suite.final(row({ ...passes, 't.py::test_c': 'error' }));
  expect(verdicts(withStray)).toEqual(['passed', undefined, 'passed,failed']);
  expect(suite.final(row(passes))).toMatchObject([{ fault: null }, undefined, { fault: expect.any(String) }]);
  expect(suite.final(row(passes, true))).toMatchObject([{ fault: null }, undefined, { fault: null }]);
});
