import { joinNames, under } from '../../checks/readers/names.js';
import { worse } from '../../checks/readers/reader.js';
import { TestCommands, type CommandRun } from '../../checks/test-command.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import type { Recipe } from '../../tasks/history/recipe.js';
import type { TaskSpec } from '../../tasks/task.js';
import type { Outcome } from './prober.js';

const NOT_FOUND = 127;

interface Setting {
  task: TaskSpec;
  sandbox: Sandbox;
  folder: string;
  env: Readonly<Record<string, string>>;
  signal: AbortSignal;
  hasTests: boolean;
}

/** Builds a project and runs each of its suites, in a sandbox that holds its files. */
export async function runRecipe(
  recipe: Recipe,
  { task, sandbox, folder, env, signal, hasTests }: Setting,
): Promise<Outcome> {
  const outcome: Outcome = { tests: new Map(), gaps: [], unbuilt: null, log: '' };
  const commands = (reports: string[]): TestCommands =>
    new TestCommands({ ...task, reports }, sandbox, folder, signal, env);
  const faultOf = ({ cutOff, exitCode, log }: CommandRun): string | null => {
    outcome.log += log;
    if (cutOff || exitCode === NOT_FOUND) outcome.transient = true;
    return cutOff ?? (exitCode === 0 ? null : `exited with code ${exitCode}`);
  };

  const broken = recipe.build && faultOf(await commands([]).build(recipe.build));
  if (broken) return { ...outcome, unbuilt: `the build ${broken}` };
  for (const suite of recipe.suites) {
    const run = await commands(suite.reports).test(suite.command, '');
    const [fault, within] = [faultOf(run), under(suite.package)];
    for (const [own, verdict] of run.reading?.tests ?? []) {
      const name = joinNames(suite.package, own);
      outcome.tests.set(name, worse(outcome.tests.get(name), verdict));
    }
    for (const gap of run.reading?.gaps ?? []) outcome.gaps.push({ ...gap, within: within + gap.within });
    // With no test file left, a runner's complaint is no fault of the build's: the tests were dropped.
    if (run.cutOff ?? (fault && !run.reading?.tests.size && hasTests))
      outcome.gaps.push({ within, reason: `${joinNames(suite.package, 'the test command')} ${fault}` });
  }
  const ranNothing = outcome.tests.size === 0 && hasTests;
  return ranNothing ? { ...outcome, gaps: [], unbuilt: outcome.gaps[0]?.reason ?? null } : outcome;
}
