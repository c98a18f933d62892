import { AGENTS } from '../agents/registry.js';
import { shellWord } from '../agents/shell.js';
import type { Halt } from '../dags/stop-rules.js';
import { SANDBOXES } from '../sandbox/providers.js';
import type { RunFolder } from '../traces/run-folder.js';
import type { RunResult } from '../traces/run-result.js';
import type { Parts } from './create-run.js';
import { EXIT } from './exit.js';
import { finishRun } from './finish-run.js';
import { shortPath } from './paths.js';
import { readRunFile } from './run-file.js';
import { LiveView } from './terminal/live.js';
import { note } from './terminal/print.js';
import { printResult } from './terminal/summary.js';
import { oneLine } from './terminal/text.js';

export const BUILT_IN: Parts = { agents: AGENTS, sandboxes: SANDBOXES };
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** `npm run` and `npx` pass a Ctrl-C on, so one key press can arrive twice. */
const SAME_KEY_PRESS_MS = 1000;

/** Finishes a run in front of a user: shows its progress, minds Ctrl-C, prints its result and sets the exit code. */
export async function attendRun(
  run: RunFolder,
  { json, concurrency }: { json?: boolean; concurrency?: number },
): Promise<void> {
  const { failUnder } = await readRunFile(run);
  const view = new LiveView();
  const stopper = new AbortController();
  let askedAt = Infinity;
  const interrupt = (): void => {
    if (Date.now() - askedAt > SAME_KEY_PRESS_MS) process.exit(EXIT.interrupted);
    if (stopper.signal.aborted) return;
    askedAt = Date.now();
    view.say('Stopping. Press Ctrl-C again to leave at once.');
    stopper.abort();
  };
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  run.listener = view.hear;

  const resume = `pawl resume ${shellWord(shortPath(run.path))}`;
  const { result, halt } = await finishRun(run, BUILT_IN, {
    concurrency,
    signal: stopper.signal,
    onStart: view.start,
    onEnd: view.stop,
    onProgress: (text) => view.say(oneLine(text, 200)),
  })
    .catch((error: Error) => {
      error.message += `\nNothing is lost. Carry on with: ${resume}`;
      throw error;
    })
    .finally(() => {
      view.stop();
      for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
    });

  printResult(run, result, json);
  const interrupted = stopper.signal.aborted && result.summary.unfinished > 0;
  if (interrupted) note(`Interrupted. Carry on with: ${resume}`);
  else if (halt === 'run-cost') note(`Paused at --max-run-cost. Carry on with: ${resume} --max-run-cost MORE`);
  else if (result.summary.errors > 0) note(`Once the cause is mended, try the errors again with: ${resume}`);
  process.exitCode = interrupted ? EXIT.interrupted : exitCodeOf(result, halt, failUnder);
}

function exitCodeOf({ summary }: RunResult, halt: Halt | null, failUnder: number | null): number {
  if (halt === 'run-cost' && summary.errors === 0) return EXIT.gateFailed;
  if (summary.errors + summary.unfinished > 0) return EXIT.infrastructure;
  if (failUnder === null || (summary.resolveRate ?? 0) >= failUnder) return EXIT.ok;
  note(`The resolve rate, ${summary.resolveRate}, is below --fail-under ${failUnder}.`);
  return EXIT.gateFailed;
}
