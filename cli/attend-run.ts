import { AGENTS } from '../agents/registry.js';
import { shellWord } from '../agents/shell.js';
import { InputError } from '../dags/input-error.js';
import type { Halt } from '../dags/stop-rules.js';
import { SANDBOXES } from '../sandbox/providers.js';
import type { RunFolder } from '../traces/run-folder.js';
import type { RunResult } from '../traces/run-result.js';
import { EXIT } from './exit.js';
import { finishRun, type FinishOptions } from './finish-run.js';
import { untilInterrupted } from './interrupt.js';
import { shortPath } from './paths.js';
import type { Parts } from './plan-run.js';
import { hasRunFile, readRunFile } from './run-file.js';
import { LiveView } from './terminal/live.js';
import { note } from './terminal/print.js';
import { printResult } from './terminal/summary.js';
import { oneLine } from './terminal/text.js';

export const BUILT_IN: Parts = { agents: AGENTS, sandboxes: SANDBOXES };

/** Finishes a run in front of a user: shows its progress, minds Ctrl-C, prints its result and sets the exit code. */
export async function attendRun(
  run: RunFolder,
  { json, ...options }: { json?: boolean } & Pick<FinishOptions, 'concurrency' | 'cancel' | 'detach' | 'metrics'>,
): Promise<void> {
  if (await run.history()) return (await import('./history/attend.js')).attendHistory(run, { json, ...options });
  // An imported run has no such file, and nothing to play.
  const failUnder = hasRunFile(run) ? (await readRunFile(run)).failUnder : null;
  const view = new LiveView();
  const resume = `pawl resume ${shellWord(shortPath(run.path))}`;
  const say = (text: string): void => view.say(oneLine(text, 200));
  run.listener = view.hear;
  const { result, halt, stopped } = await untilInterrupted(say, async (signal) => {
    try {
      const ending = await finishRun(run, BUILT_IN, {
        ...options,
        signal,
        onStart: view.start,
        onProgress: say,
        onEnd: view.stop,
      });
      return { ...ending, stopped: signal.aborted };
    } catch (error) {
      view.stop();
      if (!(error instanceof InputError)) (error as Error).message += `\nNothing is lost. Carry on with: ${resume}`;
      throw error;
    }
  });

  printResult(run, result, json);
  const open = result.trials.some(({ stop, outcome }) => stop === null && outcome === 'unfinished');
  if (options.detach && open)
    return note(`The fleet goes on. Watch it with \`pawl status\`, and get its result with: ${resume}`);
  const interrupted = stopped && open;
  if (interrupted) note(`Interrupted. Carry on with: ${resume}`);
  else if (halt === 'run-cost') note(`Paused at --max-run-cost. Carry on with: ${resume} --max-run-cost MORE`);
  else if (halt === 'disk-full')
    note(`The disk is full, so the run is paused. Make room, and carry on with: ${resume}`);
  else if (result.summary.errors > 0 && hasRunFile(run))
    note(`Once the cause is mended, try the errors again with: ${resume}`);
  process.exitCode = interrupted ? EXIT.interrupted : exitCodeOf(result, halt, open, failUnder);
}

function exitCodeOf({ summary }: RunResult, halt: Halt | null, open: boolean, failUnder: number | null): number {
  if (halt === 'run-cost' && summary.errors === 0) return EXIT.gateFailed;
  if (summary.errors > 0 || open) return EXIT.infrastructure;
  if (failUnder === null || (summary.resolveRate ?? 0) >= failUnder) return EXIT.ok;
  note(`The resolve rate, ${summary.resolveRate}, is below --fail-under ${failUnder}.`);
  return EXIT.gateFailed;
}
