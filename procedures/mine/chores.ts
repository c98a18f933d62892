import { passesAll } from '../task-making/passed-tests.js';
import { changedPaths, withPathsOf, type Code, type RunTests, type TestFiles } from './code.js';
import { Edges } from './edges.js';
import { holdVersions, sideFiles } from './side-files.js';
import { UnitPatches } from './unit-patches.js';

/** Tests that must pass, and the test files to run them in. */
export interface Check {
  tests: readonly string[];
  testFiles: TestFiles;
}

/** A check of the code as it is at one commit. */
interface CommitCheck extends Check {
  commit: number;
}

/** Each commit's code without the changes to side files and version numbers that no check needs, and those files. */
export async function withoutSideChanges(
  original: readonly Code[],
  units: readonly CommitCheck[],
  final: readonly Check[],
  runTests: RunTests,
): Promise<{ codes: Code[]; leftOut: string[] }> {
  const checks = [...final.map((check) => ({ ...check, commit: original.length - 1 })), ...units];
  const paths = sideFiles(
    original,
    units.map(({ commit }) => commit),
  );
  const without = (files: string[], code: Code): Code => withPathsOf(code, original[0]!, files);
  const leftOut = await unneeded(paths, checks, (check, files) =>
    passes(runTests, check, without(files, original[check.commit]!)),
  );
  const codes = original.map((code) => without(leftOut, code));
  const held = holdVersions(codes, 'the end');
  const verdicts = await Promise.all(checks.map((check) => passes(runTests, check, held[check.commit]!)));
  return { codes: verdicts.every(Boolean) ? held : holdVersions(codes, 'its last change'), leftOut };
}

/** Decides which of the commits that are no units go into gold, and into whose. The rest are chores. */
export class CommitAssigner {
  /** Those that change code. */
  private readonly commits: number[];
  private readonly patches: UnitPatches;
  private readonly overlaps: Edges;

  constructor(
    codes: readonly Code[],
    private readonly runTests: RunTests,
  ) {
    this.commits = [...codes.keys()].filter((at) => at > 0 && changedPaths(codes[at - 1]!, codes[at]!).length > 0);
    // The base is given twice, so that each patch has its commit's number.
    this.patches = new UnitPatches([codes[0]!, ...codes]);
    this.overlaps = new Edges(codes.length);
    for (const { from, to, path } of this.patches.overlaps)
      this.overlaps.add({ from, to, evidence: { kind: 'overlap', file: path } });
  }

  codeWith(commits: Iterable<number>): Code {
    return this.patches.codeWith(new Set(commits));
  }

  /**
   * Each unit's commits. A commit goes to the first unit whose patch or tests need it. One that only the `final` checks
   * need, such as a repair, goes to the unit before it.
   */
  async fold(units: readonly CommitCheck[], final: readonly Check[]): Promise<number[][]> {
    const owners = new Map<number, number>();
    const give = (commits: number[], unit: number): void => {
      for (const commit of this.overlaps.withAncestors(commits)) if (!owners.has(commit)) owners.set(commit, unit);
    };
    const neededOf = (commits: number[], checks: readonly Check[]): Promise<number[]> => {
      const free = commits.filter((commit) => !owners.has(commit));
      return this.needed(free, checks, (kept) => this.overlaps.withAncestors([...owners.keys(), ...kept]));
    };
    for (const [unit, check] of units.entries()) {
      give([check.commit], unit);
      const earlier = this.commits.filter((commit) => commit < check.commit);
      give(await neededOf(earlier, [check]), unit);
    }
    for (const commit of await neededOf(this.commits, final)) {
      const before = units.findLastIndex((unit) => unit.commit < commit);
      const builtOn = [...this.overlaps.withAncestors([commit])].map((other) => owners.get(other) ?? 0);
      give([commit], Math.max(before, ...builtOn));
    }
    const commits = [...owners.keys()].sort((a, b) => a - b);
    return units.map((_, unit) => commits.filter((commit) => owners.get(commit) === unit));
  }

  /** The `folded` commits whose lines the tests need. The others are in gold only because a patch builds on them. */
  neededByTests(own: number[], folded: number[], checks: readonly Check[]): Promise<number[]> {
    return this.needed(folded, checks, (kept) => [...own, ...kept]);
  }

  private async needed(
    commits: number[],
    checks: readonly Check[],
    applied: (kept: number[]) => Iterable<number>,
  ): Promise<number[]> {
    const except = (without: number[]): number[] => commits.filter((commit) => !without.includes(commit));
    const passesWithout = (check: Check, without: number[]): Promise<boolean> =>
      passes(this.runTests, check, this.codeWith(applied(except(without))));
    return except(await unneeded(commits, checks, passesWithout));
  }
}

async function passes(runTests: RunTests, { tests, testFiles }: Check, code: Code): Promise<boolean> {
  return passesAll(await runTests(code, testFiles), tests);
}

/** The items that every check passes without. As a rule that is most of them, so they are tried in groups. */
async function unneeded<Item, Test>(
  items: readonly Item[],
  checks: readonly Test[],
  passesWithout: (check: Test, without: Item[]) => Promise<boolean>,
): Promise<Item[]> {
  if (items.length === 0) return [];
  const verdicts = await Promise.all(checks.map((check) => passesWithout(check, [...items])));
  const failed = checks[verdicts.indexOf(false)];
  if (!failed) return [...items];
  const found: Item[] = [];
  // Later changes build on earlier ones, so they are taken away first.
  const tryGroup = async (group: Item[]): Promise<void> => {
    if (await passesWithout(failed, [...group, ...found])) found.unshift(...group);
    else if (group.length > 1) {
      await tryGroup(group.slice(group.length >> 1));
      await tryGroup(group.slice(0, group.length >> 1));
    }
  };
  await tryGroup([...items]);
  // A flaky check may pass the second time.
  return found.length === items.length ? found : unneeded(found, checks, passesWithout);
}
