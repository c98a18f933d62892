import type { RecipeRun } from '../../checks/recipe-run.js';
import { nodeAt } from '../../store/tree.js';
import { passedIn, type Baseline } from './baseline.js';
import type { Cut } from './cutting/cut.js';
import type { Project } from './project.js';

/** A place in a stack trace of Python, Node.js or Go. */
const FRAME = /([^\s"'():]+\.(?:py|go|[cm]?[jt]sx?))(?::|", line )(\d+)/g;

/** What the suite showed without one piece: the tests that need it, or why it must stay. */
export type Finding = { tests: string[] } | { stays: 'atImport' | 'unprobed' };

type Run = Omit<RecipeRun, 'tests'> & { tests: ReadonlyMap<string, string> };

export function findingOf(run: Run, baseline: Baseline, { cut, solution, tests: testFiles }: Project): Finding {
  const isFile = (path: string): boolean => [solution, testFiles].some((tree) => nodeAt(tree, path));
  const passed = passedIn(run);
  const tests = baseline.passing.filter((test) => !passed.has(test));
  if (tests.length === 0 || !cut.runsAtImport) return { tests };
  // A warning may name such a line too, but then it does so in every run.
  const usual = importFrames(baseline.log, cut, isFile);
  if ([...importFrames(run.log, cut, isFile)].some((frame) => !usual.has(frame))) return { stays: 'atImport' };
  const didNotCompile =
    run.gaps.some(({ reason }) => reason.endsWith('did not build or start')) || /\[build failed\]/.test(run.log);
  return didNotCompile || run.transient ? { stays: 'unprobed' } : { tests };
}

/** The lines in a log's stack traces that belong to the loading of a source file. */
function importFrames(log: string, cut: Cut, isFile: (path: string) => boolean): Set<string> {
  const frames = new Set<string>();
  for (const [, place = '', line] of log
    .slice(0, 5_000_000)
    .replace(/\S{500,}/g, ' ')
    .matchAll(FRAME)) {
    if (/node_modules|site-packages|\/lib\/python\d|\/go\/src\//.test(place)) continue;
    const parts = place.split('/');
    // A path is the project's own from its root on, and where that is differs between sandboxes.
    const path = parts.map((_, from) => parts.slice(from).join('/')).find(isFile);
    if (path && cut.runsAtImport?.(path, Number(line))) frames.add(`${path}:${line}`);
  }
  return frames;
}
