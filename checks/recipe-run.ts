import type { Verdict } from '../dags/verdicts.js';
import type { Recipe } from '../tasks/history/recipe.js';
import type { TaskSpec } from '../tasks/task.js';
import type { Gap } from './readers/index.js';
import { joinNames, under } from './readers/names.js';
import { worse } from './readers/reader.js';
import { faultOf, type CommandSession } from './session.js';
import type { CommandRun } from './test-command.js';

const NOT_FOUND = 127;

/** What one run of all a project's tests gave. */
export interface RecipeRun {
  tests: Map<string, Verdict>;
  gaps: Gap[];
  /** Why no test ran. */
  unbuilt: string | null;
  log: string;
  /** Another machine, or another day, might do better: a time-out, a failed download, a missing program. */
  transient?: boolean;
}

export function noTests(log: string): RecipeRun {
  return { tests: new Map(), gaps: [], unbuilt: null, log };
}

/** Runs a project's build and each of its suites as a task's own, and joins what they report. */
export async function runSuites(
  { build, suites }: Recipe,
  sessionWith: (commands: Partial<TaskSpec>) => CommandSession,
  hasTests: boolean,
): Promise<RecipeRun> {
  const all = noTests('');
  const record = (run: CommandRun): string | null => {
    all.log += run.log;
    if (run.cutOff || run.exitCode === NOT_FOUND) all.transient = true;
    return faultOf(run);
  };

  const built = await sessionWith({ build }).runBuild();
  const broken = built && record(built);
  if (broken) return { ...all, unbuilt: `the build ${broken}` };
  for (const suite of suites) {
    const run = await sessionWith({ suite: suite.command, reports: suite.reports }).runSuite();
    const [fault, within] = [record(run), under(suite.package)];
    for (const [own, verdict] of run.reading?.tests ?? []) {
      const name = joinNames(suite.package, own);
      all.tests.set(name, worse(all.tests.get(name), verdict));
    }
    for (const gap of run.reading?.gaps ?? []) all.gaps.push({ ...gap, within: within + gap.within });
    // With no test file left, a runner's complaint is no fault of the build's: the tests were dropped.
    if (run.cutOff ?? (fault && !run.reading?.tests.size && hasTests))
      all.gaps.push({ within, reason: `${joinNames(suite.package, 'the test command')} ${fault}` });
  }
  const ranNothing = all.tests.size === 0 && hasTests;
  return ranNothing ? { ...all, gaps: [], unbuilt: all.gaps[0]?.reason ?? null } : all;
}
