import { nodeAt } from '../../store/tree.js';
import type { TestRun } from '../history/commit-tester.js';
import { passedIn } from '../task-making/passed-tests.js';
import { type Baseline } from './baseline.js';
import type { Piece } from './cutting/cut.js';
import type { Project } from './project.js';

/** A place in a stack trace of Python, Node.js or Go. */
const FRAME = /([^\s"'():]+\.(?:py|go|[cm]?[jt]sx?))(?::|", line )(\d+)/g;

/** What the suite showed without one piece: the tests that need it, or why it must stay. */
export type Finding = { tests: string[] } | { stays: 'atImport' | 'unprobed' };

export function findingOf(
  run: TestRun,
  baseline: Baseline,
  { cut, solution, tests: testFiles }: Project,
  probed: Piece,
): Finding {
  const isFile = (path: string): boolean => [solution, testFiles].some((tree) => nodeAt(tree, path));
  const passed = passedIn(run);
  const tests = baseline.passing.filter((test) => !passed.has(test));
  if (tests.length === 0 || !cut.runsAtImport) return { tests };
  // A warning may name a line too, but then it does so in every run.
  const usual = framesIn(baseline.log, isFile);
  const frames = [...framesIn(run.log, isFile)].filter(([key]) => !usual.has(key));
  if (frames.some(([, { path, line }]) => cut.runsAtImport?.(path, line, probed))) return { stays: 'atImport' };
  const didNotCompile =
    run.gaps.some(({ reason }) => reason.endsWith('did not build or start')) || /\[build failed\]/.test(run.log);
  if (didNotCompile || run.transient) return { stays: 'unprobed' };
  // Where a suite prints no stack traces, a test file that does not load is the only sign of a failed import.
  const didNotLoad = run.gaps.some(({ within }) => within !== '' && tests.some((test) => test.startsWith(within)));
  return didNotLoad && frames.length === 0 ? { stays: 'atImport' } : { tests };
}

/** The places in the project's own files that a log's stack traces name, by `path:line`. */
function framesIn(log: string, isFile: (path: string) => boolean): Map<string, { path: string; line: number }> {
  const frames = new Map<string, { path: string; line: number }>();
  for (const [, place = '', line] of log
    .slice(0, 5_000_000)
    .replace(/\S{500,}/g, ' ')
    .matchAll(FRAME)) {
    if (/node_modules|site-packages|\/lib\/python\d|\/go\/src\//.test(place)) continue;
    const parts = place.split('/');
    // A path is the project's own from its root on, and where that is differs between sandboxes.
    const path = parts.map((_, from) => parts.slice(from).join('/')).find(isFile);
    if (path) frames.set(`${path}:${line}`, { path, line: Number(line) });
  }
  return frames;
}
