import type { Finding, TestedCommit } from './findings.js';

/** A test's earlier versions that began to fail together. */
interface Rewrite {
  finding: Finding;
  versions: Set<number>;
}

/** Which earlier versions of which tests fail at one commit, and the findings that report them. */
export class Rewrites {
  /** By the commit that the test files are from. */
  private readonly failing = new Map<number, readonly string[]>();
  private open: Rewrite[];
  /** Versions that passed only while an older one failed, and fail now that it passes again. */
  private readonly undone: Set<string>;
  /** What a merged branch brings may be noticed again on the first parent's line. */
  private readonly merged: Rewrite[];

  constructor(parents: readonly Rewrites[]) {
    for (const parent of parents) {
      for (const [version, tests] of parent.failing)
        this.failing.set(version, [...new Set([...(this.failing.get(version) ?? []), ...tests])]);
    }
    this.open = [...new Set(parents.flatMap(({ open }) => open))];
    this.undone = new Set(parents.flatMap(({ undone }) => [...undone]));
    this.merged = this.open.filter((rewrite) => !parents[0]!.open.includes(rewrite));
  }

  /** Records a commit, and returns its new findings. */
  record(commit: number, earlier: TestedCommit['earlier'], passes: (test: string) => boolean): Finding[] {
    for (const { testsFrom, failing } of earlier) this.failing.set(testsFrom, failing);
    const failingVersions = new Map<string, number[]>();
    for (const [version, tests] of this.failing) {
      for (const test of tests) failingVersions.set(test, [...(failingVersions.get(test) ?? []), version]);
    }

    const isRepaired = ({ finding: { test }, versions }: Rewrite): boolean =>
      passes(test) && !failingVersions.get(test)?.some((version) => versions.has(version));
    const repaired = this.open.filter(isRepaired);
    for (const { finding } of repaired) finding.fixedAt ??= commit;
    this.open = this.open.filter((rewrite) => !isRepaired(rewrite));

    const found: Finding[] = [];
    for (const [test, versions] of failingVersions) {
      const isOfTest = ({ finding }: Rewrite): boolean => finding.test === test;
      const known = this.open.filter(isOfTest);
      const fresh = versions.filter(
        (version) => !this.undone.has(`${version} ${test}`) && !known.some((rewrite) => rewrite.versions.has(version)),
      );
      if (fresh.length === 0 || !passes(test)) continue;
      const same = this.merged.find(isOfTest);
      if (repaired.some(isOfTest)) for (const version of fresh) this.undone.add(`${version} ${test}`);
      else if (same) for (const version of fresh) same.versions.add(version);
      else {
        found.push({ kind: 'rewritten', test, brokeAt: commit, fixedAt: null, testsFrom: Math.max(...fresh) });
        this.open.push({ finding: found.at(-1)!, versions: new Set(fresh) });
      }
    }
    return found;
  }
}
