import { InputError } from '../../dags/input-error.js';
import type { Blobs } from '../../store/blobs.js';
import { globTest } from '../../store/globs.js';
import { textsOf } from '../../store/texts.js';
import { leavesOf, nodeAt, overlay, splitter, type Tree } from '../../store/tree.js';
import type { Recipe } from '../../tasks/history/recipe.js';
import type { CommitTester, TestRun } from '../history/commit-tester.js';
import { endOfLog } from '../task-making/lines.js';
import { passedIn } from '../task-making/passed-tests.js';
import type { CarvingReport } from './carving.js';
import { isolated, scriptsFor } from './isolation.js';
import { splitProject, withTexts } from './project.js';

const REPEATS = 3;
/** Built output is removed if this share of the tests passes without it. The others are left out. */
const LEAST_SHARE_KEPT = 0.98;
const BUILT = ['dist/', '/build/', '/out/', '/umd/', '/esm/', '/cjs/', '/es/', '/lib-*/'];

/** How the finished project is tested, and what that gives. */
export interface Baseline {
  recipe: Recipe;
  /** With the scripts that the recipe needs. */
  hidden: Tree;
  removedFiles: string[];
  /** The tests that pass every time. */
  passing: string[];
  leftOut: CarvingReport['leftOut'];
  log: string;
  /** How long a run takes, or 0 if they were all in the cache. */
  ms: number;
}

export async function findBaseline(
  source: Tree,
  tester: CommitTester,
  blobs: Blobs,
  testFiles: string[],
): Promise<Baseline> {
  const root = await textsOf(source, blobs, (path) => path === 'package.json' || path === '.gitignore');
  const usual = isolated(onlySuite(await tester.recipeOf(source)), root.get('package.json') ?? '');
  const { code, tests } = splitProject(source, { testFiles, removedFiles: [] });
  const hidden = await withTexts(tests, blobs, scriptsFor(usual.suites[0]?.command ?? ''));
  const test = (removedFiles: string[], recipe: Recipe, attempt = 0): Promise<TestRun> => {
    const files = overlay(splitProject(source, { testFiles, removedFiles }).code, hidden);
    return tester.test({ files, project: source, recipe, attempt });
  };

  const whole = await test([], usual);
  const expected = passedIn(whole).size;
  if (expected === 0) {
    const why = whole.unbuilt ?? whole.gaps[0]?.reason ?? `${whole.tests.size} were reported, and none passed`;
    throw new InputError(
      `no test passes before carving: ${why}. Mend --test, --setup or --build.\n${endOfLog(whole.log)}`,
    );
  }

  // Built output holds the answer, and a build slows every checkpoint. Each goes if the tests can do without it.
  const built = [...BUILT, ...(nodeAt(code, 'src') ? ['/lib/'] : [])];
  const ignored = (root.get('.gitignore') ?? '').split(/\r?\n/);
  const choices = [[...built, ...ignored], built, BUILT, ['dist/'], []].flatMap((globs) =>
    [{ ...usual, build: null }, usual].map((recipe) => ({ removedFiles: outermost(code, globs), recipe })),
  );
  let chosen = { removedFiles: [] as string[], recipe: usual };
  for (const choice of choices) {
    if (passedIn(await test(choice.removedFiles, choice.recipe)).size < expected * LEAST_SHARE_KEPT) continue;
    chosen = choice;
    break;
  }

  const runs = [];
  const startedAt = Date.now();
  for (let attempt = 0; attempt < REPEATS; attempt++)
    runs.push(await test(chosen.removedFiles, chosen.recipe, attempt));
  // The first of these runs was in the cache.
  const ms = Math.round((Date.now() - startedAt) / (REPEATS - 1));
  const hasRemovals = chosen.removedFiles.length > 0 || chosen.recipe.build !== usual.build;
  return { ...chosen, hidden, ...sortTests([whole, ...runs], code, hasRemovals), log: runs[0]?.log ?? '', ms };
}

/** A task has one suite. In a monorepo that is the root's, if it has one. */
function onlySuite(recipe: Recipe): Recipe {
  const packages = [...new Set(recipe.suites.map((suite) => suite.package))];
  if (packages.length === 0)
    throw new InputError('no tests were recognised in it. Give --test CMD, and --test-files GLOB.');
  const suite = recipe.suites.find((suite) => packages.length === 1 || suite.package === '');
  if (!suite)
    throw new InputError(
      `it holds several packages with tests: ${packages.join(', ')}. Name one's folder, or give --test CMD.`,
    );
  return { ...recipe, suites: [{ ...suite, package: '' }] };
}

/** The files and folders that match, without what is inside those folders. */
function outermost(code: Tree, globs: string[]): string[] {
  const matches = globTest(globs);
  const paths: string[] = [];
  splitter((path, isFolder) => matches(path, isFolder) && paths.push(path) > 0)(code);
  return paths.sort();
}

/** The first run is of the whole project. With `hasRemovals`, the others lack its built output. */
function sortTests(runs: TestRun[], code: Tree, hasRemovals: boolean): Pick<Baseline, 'passing' | 'leftOut'> {
  const passed = runs.map(passedIn);
  const reported = runs.flatMap(({ tests }) => [...tests].filter(([, verdict]) => verdict !== 'skipped'));
  const sources = new Set([...leavesOf(code)].map(([path]) => path));
  const passing: string[] = [];
  const leftOut: Baseline['leftOut'] = [];
  for (const test of new Set(reported.map(([name]) => name))) {
    const passes = passed.filter((names) => names.has(test)).length;
    // The agent could read such a test, as a doctest is, and change it.
    if (sources.has(test.split(/::| > /)[0] ?? '')) leftOut.push({ test, reason: 'in-source' });
    else if (passes === 0) leftOut.push({ test, reason: 'fails' });
    else if (passes === 1 && hasRemovals && passed[0]?.has(test)) leftOut.push({ test, reason: 'needs-removed-file' });
    else if (passes < runs.length) leftOut.push({ test, reason: 'flaky' });
    else passing.push(test);
  }
  return { passing, leftOut };
}
