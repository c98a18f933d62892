import { passedIn, type Results } from '../task-making/passed-tests.js';
import { changedPaths, withPathsOf } from './code.js';
import type { Code, RunTests, Revision, SuiteOf, TestFiles } from './code.js';

/** As many as `pawl check` makes on gold. */
const TRIES_AT_LAST_COMMIT = 3;

/** A commit that may become a unit: it turns tests from failing to passing, and they pass on the last code too. */
export interface Candidate {
  commit: number;
  tests: string[];
  /** Test files in which they pass at the commit, and on the last code. */
  testFiles: TestFiles;
  /** Sets of test files in which to run them, the most widely shared first. */
  versions: TestFiles[];
}

export interface Survey {
  candidates: Candidate[];
  /** Commits whose tests all fail again on the last commit's code. */
  superseded: number[];
  flaky: Set<string>;
  /** What passes at each commit, with its own test files. */
  passed: Set<string>[];
}

/** Tests each commit, and the code before it with that commit's test files. */
export async function survey(history: readonly Revision[], runTests: RunTests, suiteOf: SuiteOf): Promise<Survey> {
  const last = history.at(-1)!;
  const flaky = new Set<string>();
  const findFlaky = async (code: Code, tests: TestFiles, tries: number): Promise<void> => {
    const runs = await Promise.all(Array.from({ length: tries }, (_, attempt) => runTests(code, tests, attempt)));
    const sets = runs.map(passedIn);
    for (const name of sets.flatMap((set) => [...set])) if (!sets.every((set) => set.has(name))) flaky.add(name);
  };
  const passed = await Promise.all(history.map(async ({ code, tests }) => passedIn(await runTests(code, tests))));
  const turnedAt = async ({ code, tests }: Revision, commit: number): Promise<string[]> => {
    const before = history[commit - 1]?.code;
    if (!before || changedPaths(before, code).length === 0) return [];
    const turned = turnedTests(await runTests(before, tests), passed[commit]!, passed[commit - 1]!);
    if (turned.length > 0) await Promise.all([findFlaky(code, tests, 2), findFlaky(before, tests, 2)]);
    return turned;
  };
  const [turned] = await Promise.all([
    Promise.all(history.map(turnedAt)),
    findFlaky(last.code, last.tests, TRIES_AT_LAST_COMMIT),
  ]);

  const improving = turned
    .map((tests, commit) => ({ commit, tests: tests.filter((name) => !flaky.has(name)) }))
    .filter(({ tests }) => tests.length > 0);
  const candidates = await Promise.all(
    improving.map(async ({ commit, tests }, position): Promise<Candidate> => {
      const { code, tests: own } = history[commit]!;
      const previousTests = history[improving[position - 1]?.commit ?? 0]!.tests;
      // Without other units' test files, which may not even load until their work is done.
      const narrow = withPathsOf(history[0]!.tests, own, changedPaths(previousTests, own));
      const versions = [last.tests, narrow, own];
      for (const version of versions.toReversed()) {
        const [atCommit, atLast] = [
          passedIn(await runTests(code, version)),
          passedIn(await runTests(last.code, version)),
        ];
        const lasting = tests.filter((name) => atCommit.has(name) && atLast.has(name));
        if (lasting.length > 0) return { commit, tests: inOneSuite(lasting, suiteOf), testFiles: version, versions };
      }
      return { commit, tests: [], testFiles: own, versions };
    }),
  );
  const superseded = candidates.filter(({ tests }) => tests.length === 0).map(({ commit }) => commit);
  return { candidates: candidates.filter(({ tests }) => tests.length > 0), superseded, flaky, passed };
}

/** A new test that crashes also stops older ones. Those count as the commit's tests only if it has no others. */
function turnedTests(before: Results, passedNow: Set<string>, passedEarlier: Set<string>): string[] {
  const passedBefore = passedIn(before);
  const turned = [...passedNow].filter((name) => !passedBefore.has(name));
  const unproven = turned.filter((name) => before.tests.get(name) !== 'passed');
  const own = unproven.filter((name) => before.tests.has(name) || !passedEarlier.has(name));
  return own.length > 0 ? own : unproven;
}

/** A unit has one command, so it keeps the tests of the suite that has most of them. */
function inOneSuite(tests: string[], suiteOf: SuiteOf): string[] {
  const groups = [...new Set(tests.map(suiteOf))].map((suite) => tests.filter((name) => suiteOf(name) === suite));
  return groups.reduce((most, group) => (group.length > most.length ? group : most));
}
