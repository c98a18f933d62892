import { InputError } from '../../dags/input-error.js';
import { toText } from '../../store/names.js';
import { Edges, type Evidence } from './edges.js';
import { lastCommits } from './folding.js';
import { assignGuards } from './guards.js';
import {
  changedPaths,
  passing,
  type Code,
  type RunTests,
  type Revision,
  type SuiteOf,
  type TestFiles,
} from './code.js';
import { UnitPatches } from './unit-patches.js';
import { EdgeChecker } from './edge-checker.js';
import { unneededByTests, poolChanges, sideFiles, type SideKind } from './side-files.js';
import { symbolEdges } from './symbols.js';
import { survey } from './survey.js';

export interface MinedUnit {
  commit: number;
  /** The other commits whose changes are in its patch. */
  folded: number[];
  tests: string[];
  /** Tests that pass all through the history. The unit fails if they break. */
  guards: string[];
  testFiles: TestFiles;
  patch: string;
}

export interface Mined {
  /** In the order of the history. */
  units: MinedUnit[];
  edges: Edges;
  flaky: string[];
  /** Commits that made tests pass, but are not sound as units. */
  demoted: number[];
  pooledFiles: string[];
}

interface MiningDeps {
  runTests: RunTests;
  suiteOf: SuiteOf;
  onProgress: (text: string) => void;
}

const NO_UNIT_ADVICE = 'Widen --range, or check that --test-files matches the tests and nothing else.';

/** Finds a history's units, their patches and the edges between them. */
export async function mine(
  history: readonly Revision[],
  { runTests, suiteOf, onProgress }: MiningDeps,
): Promise<Mined> {
  onProgress(`testing ${history.length - 1} commits, and the code before each`);
  const surveyed = await survey(history, runTests, suiteOf);
  const { passed, flaky } = surveyed;
  if (passed.every((names) => names.size === 0)) {
    throw new InputError('no test passed at any commit. Give --test a command that runs the tests and names each.');
  }
  if (surveyed.candidates.length === 0) {
    throw new InputError(
      `no commit turns a test from failing to passing for good, so there is no unit. ${NO_UNIT_ADVICE}`,
    );
  }
  const codes = history.map(({ code }) => code);
  const side = sideFiles(codes);
  const stableTests = [...passed.at(-1)!].filter((name) => !flaky.has(name));
  const pool = await unneededByTests([...side.keys()], history, stableTests, runTests);
  const paths = codes.map((code, commit) =>
    changedPaths(codes[commit - 1] ?? code, code).filter((path) => !pool.includes(path)),
  );

  const demoted = [...surveyed.superseded];
  // Folding an unsound unit changes its neighbours' patches, so all are checked again. Most of those runs are cached.
  for (let { candidates } = surveyed; candidates.length > 0;) {
    const commits = candidates.map(({ commit }) => commit);
    const ends = lastCommits(commits, paths, (unit, at) =>
      candidates[unit]!.tests.every((name) => passed[at]!.has(name)),
    );
    const states = poolChanges([codes[0]!, ...ends.map((end) => codes[end]!)], pool);
    const patches = new UnitPatches(states);
    const edges = await edgesFromEvidence(states, patches, side);
    const checker = new EdgeChecker(runTests, patches, edges, candidates);
    // Most units need no further edge, so running them all in parallel first fills the cache for the loop below.
    onProgress(`testing ${candidates.length} units on their ancestors' work`);
    await Promise.all(candidates.map((_, unit) => checker.soundVersion(unit)));
    const versions: TestFiles[] = [];
    for (const unit of candidates.keys()) {
      onProgress(`settling the edges of unit ${unit + 1} of ${candidates.length}`);
      await checker.addMissingEdges(unit);
      const version = await checker.soundVersion(unit);
      if (!version) break;
      versions.push(version);
    }
    if (versions.length < candidates.length) {
      demoted.push(commits[versions.length]!);
      candidates = candidates.toSpliced(versions.length, 1);
      continue;
    }
    const ownCode = (unit: number): Code => patches.codeWith(edges.withAncestors([unit]));
    const guards = await assignGuards(surveyed, candidates, suiteOf, (unit) =>
      Promise.all([ownCode(unit), codes.at(-1)!].map(async (code) => passing(await runTests(code, versions[unit]!)))),
    );
    const diffs: string[] = [];
    for (const unit of candidates.keys()) diffs.push(await patches.patchOf(unit, edges));
    const units = candidates.map(({ commit, tests }, unit) => ({
      commit,
      folded: [...codes.keys()].slice((ends[unit - 1] ?? 0) + 1, ends[unit]! + 1).filter((at) => at !== commit),
      tests,
      guards: guards[unit]!,
      testFiles: versions[unit]!,
      patch: diffs[unit]!,
    }));
    return { units, edges, flaky: [...flaky].sort(), demoted, pooledFiles: pool.map(toText).sort() };
  }
  throw new InputError(
    `the tests that commits turn to passing all pass on the base too, so there is no unit. ${NO_UNIT_ADVICE}`,
  );
}

async function edgesFromEvidence(states: Code[], patches: UnitPatches, side: Map<string, SideKind>): Promise<Edges> {
  const edges = new Edges(states.length - 1);
  // A hot file that the tests need is not pooled, and counts as ordinary source.
  const isExcluded = (path: string): boolean => (side.get(path) ?? 'hot') !== 'hot';
  const patchNeedsIt = (path: string): Evidence => ({
    kind: 'execution',
    reason: `its patch to ${toText(path)} may not apply without it`,
  });
  for (const { from, to, path } of patches.overlaps) {
    edges.add({ from, to, evidence: isExcluded(path) ? patchNeedsIt(path) : { kind: 'overlap', file: toText(path) } });
  }
  for (const edge of await symbolEdges(states, isExcluded)) edges.add(edge);
  for (let unit = 0; unit < states.length - 1; unit++) {
    for (const { from, to, path } of patches.ambiguities(unit, edges))
      edges.add({ from, to, evidence: patchNeedsIt(path) });
  }
  return edges;
}
