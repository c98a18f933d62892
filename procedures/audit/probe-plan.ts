import { Branches, type Parents } from './branches.js';
import type { Verdict } from '../../dags/verdicts.js';

/** Up to this many pairs of a commit and earlier test files, all are run. */
const MAX_EXHAUSTIVE_PAIRS = 200;
/** A flaky test that fails at the last commit gets this many times the rechecks there. */
const FLAKY_RECHECK_FACTOR = 4;

/** One commit's code, run with one commit's test files. */
export interface Probe {
  commit: number;
  testsFrom: number;
  attempt: number;
}

export interface Observation {
  tests: ReadonlyMap<string, Verdict>;
  built: boolean;
  /** Whether the runner got to every test. */
  isComplete: boolean;
}

/** Test files that a later commit edited, with the tests that passed as they were. */
export interface TestVersion {
  testsFrom: number;
  passed: Set<string>;
  /** The commits that they are to be run on. */
  path: number[];
}

export interface ProbeState {
  parents: Parents;
  every: number;
  recheck: number;
  exhaustive: boolean;
  /** The tests that have both passed and failed on the same files. */
  flaky: ReadonlySet<string>;
  /** Each attempt so far. */
  seen(commit: number, testsFrom: number): readonly Observation[];
  /** Whether the tests changed, other than by new files. It is asked only of the plan's `successions`. */
  testsEdited(older: number, newer: number): boolean;
}

/** Prefers an attempt that ran to its end, since a crash that does not recur is flakiness. */
export function firstComplete<Attempt extends Observation>(attempts: readonly Attempt[]): Attempt {
  return attempts.find(({ isComplete }) => isComplete) ?? attempts.find(({ built }) => built) ?? attempts[0]!;
}

/** Merges the attempts of one probe: a test passes if it did in any. */
export function bestOf(attempts: readonly Observation[]): Observation {
  const first = firstComplete(attempts);
  if (attempts.length === 1) return first;
  const passes = attempts.flatMap(({ tests }) => [...tests].filter(([, verdict]) => verdict === 'passed'));
  return { ...first, tests: new Map([...first.tests, ...passes]) };
}

/** Decides what to run next, from what has been seen. It samples commits, rechecks new failures, and bisects changes. */
export class ProbePlan {
  private readonly branches: Branches;

  constructor(private readonly state: ProbeState) {
    this.branches = new Branches(state.parents);
  }

  /** The probes to run now. There are none once the audit has all that it needs. */
  next(): Probe[] {
    const { parents, every } = this.state;
    const mergePoints = new Set(parents.flatMap((own, commit) => (own.length > 1 ? [commit, ...own] : [])));
    let wanted = this.branches.chains.flatMap((chain) =>
      this.follow(chain, null, (step) => step % every === 0 || mergePoints.has(chain[step]!)),
    );
    if (wanted.length === 0) wanted = this.earlierTests();
    return [...new Map(wanted.map((probe) => [`${probe.commit} ${probe.testsFrom}`, probe])).values()];
  }

  versions(): TestVersion[] {
    return this.branches.chains.flatMap((chain) => {
      const afterChain = this.branches.onward(chain.at(-1)!);
      const versions: TestVersion[] = [];
      let passed = new Set<string>();
      for (const [commit, successor] of this.successionsIn(chain)) {
        for (const [test, verdict] of this.best(commit, commit)!.tests) if (verdict === 'passed') passed.add(test);
        if (!this.state.testsEdited(commit, successor)) continue;
        const path = [...chain.slice(chain.indexOf(commit)), ...afterChain].filter(
          (later) => this.isBuilt(later) !== false,
        );
        if (passed.size > 0) versions.push({ testsFrom: commit, passed, path });
        passed = new Set();
      }
      return versions;
    });
  }

  /** Each commit that is known to build, with the next such one on its way to the tip. */
  successions(): [number, number][] {
    return this.branches.chains.flatMap((chain) => this.successionsIn(chain));
  }

  private successionsIn(chain: number[]): [number, number][] {
    const built = chain.filter((commit) => this.isBuilt(commit));
    const afterChain = this.branches.onward(chain.at(-1)!).find((commit) => this.isBuilt(commit));
    return built.flatMap((commit, index) => {
      const successor = built[index + 1] ?? afterChain;
      return successor === undefined ? [] : [[commit, successor]];
    });
  }

  private isBuilt(commit: number): boolean | undefined {
    return this.best(commit, commit)?.built;
  }

  /** Whether earlier test files are run on every later commit, rather than on samples. */
  isExhaustive(versions = this.versions()): boolean {
    const pairs = versions.reduce((sum, { path }) => sum + path.length - 1, 0);
    return this.state.every === 1 && (this.state.exhaustive || pairs <= MAX_EXHAUSTIVE_PAIRS);
  }

  private earlierTests(): Probe[] {
    const versions = this.versions();
    const all = this.isExhaustive(versions);
    return versions.flatMap((version) => {
      const edit = version.path.findIndex((commit, step) => step > 0 && this.best(commit, commit));
      // Code usually changes soon after its test does, so the gap between samples doubles.
      const isSample = (step: number): boolean =>
        all || step === edit || (this.state.every === 1 && (step & (step - 1)) === 0);
      return this.follow(version.path, version, isSample);
    });
  }

  /** Walks commits with their own tests, or with one earlier version. */
  private follow(path: number[], version: TestVersion | null, isSample: (step: number) => boolean): Probe[] {
    const wanted: Probe[] = [];
    const everPassed = new Set(version?.passed);
    const tip = this.state.parents.length - 1;
    const atTip = this.best(tip, tip)?.tests;
    // Chasing a flaky test would cost many runs and name a commit by chance, unless it has come to fail for good.
    const isNoise = (test: string): boolean =>
      this.state.flaky.has(test) && (version !== null || atTip?.get(test) === 'passed');
    let obligations: Iterable<string> = [];
    let previous: { step: number; seen: Observation } | undefined;
    for (const [step, commit] of path.entries()) {
      const testsFrom = version?.testsFrom ?? commit;
      const attempts = this.state.seen(commit, testsFrom);
      if (attempts.length === 0) {
        if (step > 0 && step < path.length - 1 && !isSample(step)) continue;
        wanted.push({ commit, testsFrom, attempt: 0 });
        previous = undefined;
        continue;
      }
      const seen = bestOf(attempts);
      const passing = [...seen.tests].flatMap(([test, verdict]) => (verdict === 'passed' ? [test] : []));
      const isTip = !version && commit === tip;
      // At the tip, a test that fails is a finding even if it never passed.
      const checked = isTip
        ? [...obligations, ...seen.tests.keys()]
        : [...obligations].filter((test) => !isNoise(test));
      const staysUnbuilt = !seen.built && previous?.seen.built === false;

      if (!staysUnbuilt && attempts.length <= this.rechecksFor(seen, checked, isTip)) {
        wanted.push({ commit, testsFrom, attempt: attempts.length });
      } else if (previous && differ(previous.seen, seen, version?.passed ?? null, everPassed, isNoise)) {
        const due = step - previous.step > 1 ? path[(step + previous.step) >> 1]! : null;
        if (due !== null) wanted.push({ commit: due, testsFrom: version?.testsFrom ?? due, attempt: 0 });
        else if (!this.best(commit, commit)) wanted.push({ commit, testsFrom: commit, attempt: 0 });
      }
      if (seen.built) obligations = version ? passing.filter((test) => version.passed.has(test)) : passing;
      if (!version) for (const test of passing) everPassed.add(test);
      previous = { step, seen };
    }
    return wanted;
  }

  private rechecksFor({ tests, isComplete }: Observation, checked: string[], isTip: boolean): number {
    const failing = checked.filter((test) => tests.get(test) === 'failed' || (!isComplete && !tests.has(test)));
    if (failing.length === 0) return 0;
    return (
      this.state.recheck * (isTip && failing.some((test) => this.state.flaky.has(test)) ? FLAKY_RECHECK_FACTOR : 1)
    );
  }

  private best(commit: number, testsFrom: number): Observation | undefined {
    const attempts = this.state.seen(commit, testsFrom);
    return attempts.length > 0 ? bestOf(attempts) : undefined;
  }
}

/** Whether two results differ enough to bisect. A new test that passes does not count, since most commits add one. */
function differ(
  older: Observation,
  newer: Observation,
  only: ReadonlySet<string> | null,
  everPassed: ReadonlySet<string>,
  isNoise: (test: string) => boolean,
): boolean {
  if (older.built !== newer.built || older.isComplete !== newer.isComplete) return true;
  return [...(only ?? [...older.tests.keys(), ...newer.tests.keys()])].some((test) => {
    const [before, after] = [older.tests.get(test), newer.tests.get(test)];
    return before !== after && !isNoise(test) && (everPassed.has(test) || after === 'failed');
  });
}
