import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Branches } from './branches.js';
import { FindingTracker } from './finding-tracker.js';
import { ProbePlan } from './probe-plan.js';

const TESTS = ['a', 'b', 'c'];
const verdict = fc.constantFrom('passed', 'passed', 'failed', 'skipped', undefined);
const reportOf = (row) => ({
  tests: new Map(TESTS.flatMap((name, n) => (row[n] ? [[name, row[n]]] : []))),
  fault: null,
});
const quiet = { fault: null, flaky: [], unreached: [], earlier: [] };
const brief = ({ kind, test, brokeAt, fixedAt }) => `${kind} ${test} ${brokeAt} ${fixedAt}`;

function fold(commits) {
  const history = new FindingTracker();
  commits.forEach((more, commit) => history.add({ ...quiet, commit, parents: commit ? [commit - 1] : [], ...more }));
  return history;
}

test('on a line, the findings are those of the definitions', () => {
  const rows = fc.array(fc.option(fc.tuple(verdict, verdict, verdict), { freq: 8 }), { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(rows, (rows) => {
      const built = rows.flatMap((row, commit) => (row ? [{ row, commit }] : []));
      const expected = TESTS.flatMap((name, n) => {
        const passes = built.filter(({ row }) => row[n] === 'passed').map(({ commit }) => commit);
        const firstOf = (kind, from, to) =>
          built.find(
            ({ row, commit }) =>
              commit > from && commit < (to ?? Infinity) && (row[n] === 'failed') === (kind === 'broke'),
          );
        if (passes.length === 0)
          return built.at(-1)?.row[n] === 'failed' ? [`never-passed ${name} ${firstOf('broke', -1).commit} null`] : [];
        return passes.flatMap((from, index) =>
          ['broke', 'dropped'].flatMap((kind) => {
            const at = firstOf(kind, from, passes[index + 1]);
            return at ? [`${kind} ${name} ${at.commit} ${passes[index + 1] ?? null}`] : [];
          }),
        );
      });
      const history = fold(rows.map((row) => (row ? { report: reportOf(row) } : { report: null, fault: 'no build' })));
      expect(history.findings.map(brief).sort()).toEqual(expected.sort());
      expect(history.outages.map(({ brokeAt }) => brokeAt)).toEqual(
        rows.flatMap((row, n) => (!row && rows[n - 1] !== null ? [n] : [])),
      );
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('each rewrite is a finding of its own, and undoing one is none', () => {
  const report = reportOf(['passed']);
  const failing = (...versions) => ({
    report,
    earlier: [0, 1, 2].map((testsFrom) => ({ testsFrom, failing: versions.includes(testsFrom) ? ['a'] : [] })),
  });
  expect(fold([{ report }, failing(0), failing(0, 1)]).findings.map(brief)).toEqual([
    'rewritten a 1 null',
    'rewritten a 2 null',
  ]);
  expect(fold([{ report }, failing(0), failing(1), { report }]).findings.map(brief)).toEqual(['rewritten a 1 2']);
});

test("a branch's break is reported once, and an old branch brings back no obligation", () => {
  const [passing, failing, none] = [['passed'], ['failed'], []].map(reportOf);
  const merged = (side, merge) =>
    fold([
      { report: passing },
      { report: side },
      { report: passing, parents: [0] },
      { report: merge, parents: [2, 1] },
    ]);
  expect(merged(failing, failing).findings.map(brief)).toEqual(['broke a 1 null']);
  expect(merged(failing, passing).findings.map(brief)).toEqual(['broke a 1 3']);
  expect(
    fold([{ report: none }, { report: passing, parents: [] }, { report: none, parents: [0, 1] }]).findings,
  ).toEqual([]);
});

test('every commit is on one chain, and has a way to the tip', () => {
  const branches = new Branches([[], [0], [0], [2, 1], [1], [3, 4]]);
  expect(branches.chains).toEqual([
    [0, 2, 3, 5],
    [0, 1],
    [1, 4],
  ]);
  expect([0, 1, 4].map((commit) => branches.onward(commit))).toEqual([[2, 3, 5], [3, 5], [5]]);
});

test('sampling names the commit of each lasting change, and never asks twice', () => {
  const moment = fc.integer({ min: 1, max: 59 });
  fc.assert(
    fc.property(moment, moment, moment, fc.integer({ min: 1, max: 70 }), (breaks, loosens, later, every) => {
      const changes = Math.max(loosens, later);
      const runs = new Map();
      const seen = (commit, testsFrom) => runs.get(`${commit} ${testsFrom}`) ?? [];
      const parents = Array.from({ length: 60 }, (_, commit) => (commit ? [commit - 1] : []));
      const testsEdited = (older, newer) => older < loosens !== newer < loosens;
      const plan = new ProbePlan({
        parents,
        every,
        recheck: 1,
        exhaustive: false,
        flaky: new Set(),
        seen,
        testsEdited,
      });
      for (let probes = plan.next(); probes.length > 0; probes = plan.next()) {
        for (const { commit, testsFrom, attempt } of probes) {
          expect(attempt).toBe(seen(commit, testsFrom).length);
          const row = [
            commit < breaks ? 'passed' : 'failed',
            testsFrom < loosens && commit >= changes ? 'failed' : 'passed',
          ];
          runs.set(`${commit} ${testsFrom}`, [
            ...seen(commit, testsFrom),
            { ...reportOf(row), built: true, whole: true },
          ]);
        }
      }
      const [{ testsFrom }] = plan.versions();
      expect([seen(breaks - 1, breaks - 1).length, seen(breaks, breaks).length]).toEqual([
        expect.toSatisfy((n) => n > 0),
        2,
      ]);
      for (const ran of [seen(changes - 1, testsFrom), seen(changes, testsFrom), seen(changes, changes)])
        expect(ran).not.toEqual([]);
    }),
    { seed: 7, numRuns: 300 },
  );
});
