import { InputError } from '../../dags/input-error.js';
import { toText } from '../../store/names.js';
import { Edges, type Evidence } from './edges.js';
import { lastCommits } from './folding.js';
import { shareGuards } from './guards.js';
import { changedPaths, passing, type Code, type Lab, type Revision, type SuiteOf, type TestFiles } from './history.js';
import { Patchwork } from './patchwork.js';
import { Settler } from './settle.js';
import { needless, pooled, sideFiles, type SideKind } from './side-files.js';
import { symbolEdges } from './symbols.js';
import { survey } from './turns.js';

export interface MinedUnit {
  commit: number;
  /** The other commits whose changes are in its patch. */
  folded: number[];
  tests: string[];
  /** Tests that pass all through the history, and that it keeps from breaking. */
  guards: string[];
  testFiles: TestFiles;
  patch: string;
}

export interface Mined {
  /** In the order of the history. */
  units: MinedUnit[];
  edges: Edges;
  flaky: string[];
  /** Commits that turned tests, and still are no unit. */
  demoted: number[];
  pooledFiles: string[];
}

interface Means {
  lab: Lab;
  suiteOf: SuiteOf;
  onProgress: (text: string) => void;
}

const NO_UNIT = 'Widen --range, or check that --test-files matches the tests and nothing else.';

export async function mine(history: readonly Revision[], { lab, suiteOf, onProgress }: Means): Promise<Mined> {
  onProgress(`testing ${history.length - 1} commits, and the code before each`);
  const surveyed = await survey(history, lab, suiteOf);
  const { passed, flaky } = surveyed;
  if (passed.every((names) => names.size === 0)) {
    throw new InputError('no test passed at any commit. Give --test a command that runs the tests and names each.');
  }
  if (surveyed.turns.length === 0) {
    throw new InputError(`no commit turns a test from failing to passing for good, so there is no unit. ${NO_UNIT}`);
  }
  const codes = history.map(({ code }) => code);
  const side = sideFiles(codes);
  const steady = [...passed.at(-1)!].filter((name) => !flaky.has(name));
  const pool = await needless([...side.keys()], history, steady, lab);
  const paths = codes.map((code, commit) =>
    changedPaths(codes[commit - 1] ?? code, code).filter((path) => !pool.includes(path)),
  );

  const demoted = [...surveyed.superseded];
  // Folding an unsound unit changes its neighbours' patches, so all are settled again. Most of those runs are cached.
  for (let { turns } = surveyed; turns.length > 0;) {
    const commits = turns.map(({ commit }) => commit);
    const ends = lastCommits(commits, paths, (unit, at) => turns[unit]!.tests.every((name) => passed[at]!.has(name)));
    const states = pooled([codes[0]!, ...ends.map((end) => codes[end]!)], pool);
    const patchwork = new Patchwork(states);
    const edges = await edgesFromEvidence(states, patchwork, side);
    const settler = new Settler(lab, patchwork, edges, turns);
    // Most units lack no edge, so their runs can be made side by side ahead of their turn.
    onProgress(`testing ${turns.length} units on their ancestors' work`);
    await Promise.all(turns.map((_, unit) => settler.soundVersion(unit)));
    const versions: TestFiles[] = [];
    for (const unit of turns.keys()) {
      onProgress(`settling the edges of unit ${unit + 1} of ${turns.length}`);
      await settler.addMissingEdges(unit);
      const version = await settler.soundVersion(unit);
      if (!version) break;
      versions.push(version);
    }
    if (versions.length < turns.length) {
      demoted.push(commits[versions.length]!);
      turns = turns.toSpliced(versions.length, 1);
      continue;
    }
    const ownCode = (unit: number): Code => patchwork.codeWith(edges.withAncestors([unit]));
    const guards = await shareGuards(surveyed, turns, suiteOf, (unit) =>
      Promise.all([ownCode(unit), codes.at(-1)!].map(async (code) => passing(await lab(code, versions[unit]!)))),
    );
    const patches: string[] = [];
    for (const unit of turns.keys()) patches.push(await patchwork.patchOf(unit, edges));
    const units = turns.map(({ commit, tests }, unit) => ({
      commit,
      folded: [...codes.keys()].slice((ends[unit - 1] ?? 0) + 1, ends[unit]! + 1).filter((at) => at !== commit),
      tests,
      guards: guards[unit]!,
      testFiles: versions[unit]!,
      patch: patches[unit]!,
    }));
    return { units, edges, flaky: [...flaky].sort(), demoted, pooledFiles: pool.map(toText).sort() };
  }
  throw new InputError(
    `the tests that commits turn to passing all pass on the base too, so there is no unit. ${NO_UNIT}`,
  );
}

async function edgesFromEvidence(states: Code[], patchwork: Patchwork, side: Map<string, SideKind>): Promise<Edges> {
  const edges = new Edges(states.length - 1);
  // A hot file that was not pooled is one that the tests need, and so is source like any other.
  const isExcluded = (path: string): boolean => (side.get(path) ?? 'hot') !== 'hot';
  const forced = (path: string): Evidence => ({
    kind: 'execution',
    reason: `its patch to ${toText(path)} may not apply without it`,
  });
  for (const { from, to, path } of patchwork.overlaps) {
    edges.add({ from, to, evidence: isExcluded(path) ? forced(path) : { kind: 'overlap', file: toText(path) } });
  }
  for (const edge of await symbolEdges(states, isExcluded)) edges.add(edge);
  for (let unit = 0; unit < states.length - 1; unit++) {
    for (const { from, to, path } of patchwork.confusions(unit, edges)) edges.add({ from, to, evidence: forced(path) });
  }
  return edges;
}
