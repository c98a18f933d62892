import { openToRead } from '../../engine/folders/open-to-read.js';
import { readFlags, type Flags } from '../../engine/options/run-options.js';
import { resumeLine } from '../../engine/paths.js';
import { createRegrade } from '../../engine/regrade/create.js';
import { finishRegrade } from '../../engine/regrade/finish.js';
import { planRegrade } from '../../engine/regrade/plan.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { untilInterrupted } from '../interrupt.js';
import { closingNote, exitCodeOf } from '../run/ending.js';
import type { FinishOptions } from '../../engine/run/finish-run.js';
import { warn } from '../terminal/print.js';
import { printResult } from '../terminal/summary.js';

export async function start(path: string, tasks: string[], flags: Flags & { json?: boolean }): Promise<void> {
  const options = readFlags(flags);
  const plan = await planRegrade(await openToRead(path), tasks, options, warn);
  await finish(await createRegrade(plan, options, warn), { json: flags.json });
}

export async function finish(run: RunFolder, { json, ...options }: FinishOptions & { json?: boolean }): Promise<void> {
  const ending = await untilInterrupted(warn, (signal) => finishRegrade(run, { ...options, signal, onProgress: warn }));
  printResult(run, ending.result, json);
  const advice = ending.open && closingNote(ending, resumeLine(run.path));
  if (advice) warn(advice);
  process.exitCode = exitCodeOf(ending, null);
}
