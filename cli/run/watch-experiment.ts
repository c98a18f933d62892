import { join } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { remove } from '../../store/disk.js';
import { compareFolders, printComparison } from '../compare/show.js';
import { EXIT } from '../exit.js';
import { readRunFile, writeRunFile } from '../../engine/folders/run-file.js';
import { shortPath, resumeLine } from '../../engine/paths.js';
import { leaveReport } from '../../engine/report/write.js';
import { closingNote, exitCodeOf, watchRun, type AttendOptions, type Ending } from './watch.js';
import { note, warn } from '../terminal/print.js';
import { oneLine } from '../terminal/text.js';
import { cellFolders, writeJsonIn, type Experiment } from '../../engine/experiment/folder.js';
import { accountOf, type CellAccount } from '../../engine/run/work-left.js';
import { runFolders } from '../../engine/folders/run-folders.js';

const COMPARISON = 'comparison.json';

export function checkDetachable(detach: boolean | undefined, maxRunCost: number | null | undefined): void {
  if (detach && typeof maxRunCost === 'number')
    throw new InputError(
      "--detach: it starts all of an experiment's cells at once, so they cannot share --max-run-cost. Leave one out.",
    );
}

/** Finishes the cells one after another, prints their comparison, and sets the exit code as the worst cell would. */
export async function attendExperiment(experiment: Experiment, { json, ...options }: AttendOptions): Promise<void> {
  const { path, cells, maxRunCost } = experiment;
  const resume = resumeLine(path);
  const folders = cellFolders(experiment);
  const accounts: CellAccount[] = [];
  for (const folder of folders) accounts.push(await accountOf(await runFolders.open(folder)));
  // One that is there would pass for the last word, should this try be killed.
  await remove(join(path, COMPARISON));

  const endings: Ending[] = [];
  const codes: number[] = [];
  for (const [index, folder] of folders.entries()) {
    const run = await runFolders.open(folder);
    const file = await readRunFile(run);
    const own = accounts[index]!;
    const left = (maxRunCost ?? Infinity) - accounts.reduce((total, { spent }) => total + spent, 0);
    if (own.hasWorkLeft && maxRunCost !== null)
      await writeRunFile(run, { ...file, maxRunCost: own.spent + Math.max(0, left) });
    note(`Cell ${index + 1} of ${cells.length}: ${cells[index]}`);
    const ending: Ending =
      own.hasWorkLeft && left <= 0
        ? { result: await run.score(), halt: 'run-cost', open: true, stopped: false, interrupted: false }
        : await watchRun(run, resume, options);
    accounts[index] = await accountOf(await runFolders.open(folder));
    for (const { task, error } of ending.result.trials) if (error) warn(`${task}: ${oneLine(error, 300)}`);
    // A Ctrl-C that came as this cell ended still stops the others.
    if (ending.stopped && index < cells.length - 1) ending.interrupted = true;
    endings.push(ending);
    codes.push(options.detach && ending.open ? EXIT.ok : exitCodeOf(ending, file.failUnder));
    if (ending.interrupted || (ending.halt !== null && ending.halt !== 'key-refused')) break;
  }

  const comparison = await compareFolders(folders);
  if (endings.every(({ open }) => !open) && endings.length === cells.length)
    await writeJsonIn(path, COMPARISON, comparison);
  printComparison(comparison, json ? 'json' : 'text');
  warn(`Experiment folder: ${shortPath(path)}`);
  await leaveReport(path);
  const advice = endings.map((ending) => closingNote(ending, resume, options.detach)).findLast(Boolean);
  if (advice) note(advice);
  process.exitCode = Math.max(...codes);
}
