import { InputError } from '../../dags/input-error.js';
import { toText } from '../../store/names.js';
import { counted } from '../../traces/figures.js';
import { passedIn } from '../task-making/passed-tests.js';
import { CommitAssigner, withoutSideChanges, type Check } from './chores.js';
import { type Code, type RunTests, type Revision, type SuiteOf, type TestFiles } from './code.js';
import { EdgeChecker } from './edge-checker.js';
import { Edges } from './edges.js';
import { assignGuards } from './guards.js';
import { survey, type Candidate, type Survey } from './survey.js';
import { symbolEdges } from './symbols.js';
import { UnitPatches } from './unit-patches.js';

export interface MinedUnit {
  commit: number;
  /** The other commits whose changes are in its patch. */
  folded: number[];
  /** Those of them that the task's tests need, so that the requirement must ask for them. */
  required: number[];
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
  /** Commits that are in no unit's gold. */
  chores: number[];
  /** Files whose changes are in no unit's gold. */
  pooledFiles: string[];
}

interface MiningDeps {
  runTests: RunTests;
  suiteOf: SuiteOf;
  /** Hears of each stage as it begins. */
  onStage: (text: string) => void;
}

const NO_UNIT_ADVICE = 'Widen --range, or check that --test-files matches the tests and nothing else.';

/** Finds a history's units, their patches and the edges between them. */
export async function mine(history: readonly Revision[], { runTests, suiteOf, onStage }: MiningDeps): Promise<Mined> {
  onStage(`Testing ${counted(history.length - 1, 'commit')}, and the code before each`);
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
  onStage('Looking for files that no test needs');
  const { codes, leftOut } = await withoutSideChanges(
    history.map(({ code }) => code),
    surveyed.candidates,
    finalChecks(history, surveyed, surveyed.candidates),
    runTests,
  );
  const assigner = new CommitAssigner(codes, runTests);

  const demoted = [...surveyed.superseded];
  // Folding an unsound unit changes other patches, so all are checked again. Most of those runs are cached.
  for (let { candidates } = surveyed; candidates.length > 0;) {
    onStage('Looking for commits that no test needs');
    const own = candidates.map(({ commit }) => commit);
    const commits = await assigner.fold(candidates, finalChecks(history, surveyed, candidates));
    const states = [[], ...commits].map((_, count) => assigner.codeWith(commits.slice(0, count).flat()));
    const patches = new UnitPatches(states);
    const edges = edgesOfPatches(patches, candidates.length);
    const symbols = await symbolEdges(states);
    for (const edge of symbols) if (edges.evidence(edge.from, edge.to).length > 0) edges.add(edge);
    const checker = new EdgeChecker(runTests, patches, edges, candidates);
    // Most units need no further edge, so running them all in parallel first fills the cache for the loop below.
    onStage(`Testing ${counted(candidates.length, 'unit')} on their prerequisites`);
    await Promise.all(candidates.map((_, unit) => checker.soundVersion(unit)));
    const checks: Check[] = [];
    for (const [unit, { tests }] of candidates.entries()) {
      onStage(`Settling the edges of unit ${unit + 1} of ${candidates.length}`);
      await checker.addMissingEdges(unit, symbols);
      const testFiles = await checker.soundVersion(unit);
      if (!testFiles) break;
      checks.push({ tests, testFiles });
    }
    if (checks.length < candidates.length) {
      demoted.push(own[checks.length]!);
      candidates = candidates.toSpliced(checks.length, 1);
      continue;
    }

    onStage('Looking for folded commits that the tests need');
    const ownCode = (unit: number): Code => patches.codeWith(edges.withAncestors([unit]));
    const guards = await assignGuards(surveyed, candidates, suiteOf, (unit) =>
      Promise.all(
        [ownCode(unit), states.at(-1)!].map(async (code) => passedIn(await runTests(code, checks[unit]!.testFiles))),
      ),
    );
    const folded = commits.map((all) => all.filter((commit) => !own.includes(commit)));
    const scored = checks.map(({ tests, testFiles }, unit) => ({ tests: [...tests, ...guards[unit]!], testFiles }));
    const required = await assigner.neededByTests(own, folded.flat(), scored);
    const units: MinedUnit[] = [];
    for (const [unit, { commit, tests }] of candidates.entries()) {
      units.push({
        commit,
        folded: folded[unit]!,
        required: folded[unit]!.filter((other) => required.includes(other)),
        tests,
        guards: guards[unit]!,
        testFiles: checks[unit]!.testFiles,
        patch: await patches.patchOf(unit, edges),
      });
    }
    const inGold = new Set(commits.flat());
    const chores = [...history.keys()].slice(1).filter((commit) => !inGold.has(commit));
    return { units, edges, flaky: [...flaky].sort(), demoted, chores, pooledFiles: leftOut.map(toText).sort() };
  }
  throw new InputError(
    `the tests that commits turn to passing all pass on the base too, so there is no unit. ${NO_UNIT_ADVICE}`,
  );
}

/** What all of gold must pass: the units' tests, and those that pass both on the base and at the last commit. */
function finalChecks(history: readonly Revision[], { passed, flaky }: Survey, units: readonly Candidate[]): Check[] {
  const wanted = new Set([...passed[0]!, ...units.flatMap(({ tests }) => tests)]);
  const tests = [...passed.at(-1)!].filter((name) => wanted.has(name) && !flaky.has(name));
  return [{ tests, testFiles: history.at(-1)!.tests }, ...units];
}

/** The edges without which a patch would not apply. */
function edgesOfPatches(patches: UnitPatches, units: number): Edges {
  const edges = new Edges(units);
  for (const { from, to, path } of patches.overlaps)
    edges.add({ from, to, evidence: { kind: 'overlap', file: toText(path) } });
  for (let unit = 0; unit < units; unit++) {
    for (const { from, to, path } of patches.ambiguities(unit, edges)) {
      const reason = `its patch to ${toText(path)} may not apply without it`;
      edges.add({ from, to, evidence: { kind: 'execution', reason } });
    }
  }
  return edges;
}
