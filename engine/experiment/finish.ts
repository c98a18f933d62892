import { join } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { remove } from '../../store/disk.js';
import type { Comparison } from '../../traces/comparison/comparison.js';
import { compareFolders } from '../compare/compare.js';
import { readRunFile, writeRunFile } from '../folders/run-file.js';
import { runFolders } from '../folders/run-folders.js';
import { finishRun, type Finish, type FinishOptions } from '../run/finish-run.js';
import type { Parts } from '../run/parts.js';
import { reopenRun } from '../run/reopen-run.js';
import { workLeftIn, type WorkLeft } from '../run/work-left.js';
import { cellFolders, readExperiment, writeExperiment, writeJsonIn, type Experiment } from './folder.js';

const COMPARISON = 'comparison.json';

interface ExperimentOptions extends FinishOptions {
  onCellStart?: (index: number) => void;
  onCellEnd?: (finish: Finish, failUnder: number | null) => void;
}

export function checkDetachable(detach: boolean | undefined, maxRunCost: number | null | undefined): void {
  if (detach && typeof maxRunCost === 'number')
    throw new InputError(
      "--detach: it starts all of an experiment's cells at once, so they cannot share --max-run-cost. Leave one out.",
    );
}

/** Readies an experiment to be resumed, as `reopenRun` does a run. */
export async function reopenExperiment(
  path: string,
  { maxRunCost, detach }: { maxRunCost?: number; detach?: boolean },
  onMessage: (text: string) => void,
): Promise<Experiment> {
  const written = await readExperiment(path);
  const experiment = { ...written, maxRunCost: maxRunCost ?? written.maxRunCost };
  checkDetachable(detach, experiment.maxRunCost);
  if (maxRunCost !== undefined) await writeExperiment(experiment);
  // All the cells have the same tasks, so one of them shows which tasks have changed.
  await reopenRun(await runFolders.open(cellFolders(experiment)[0]!), undefined, onMessage);
  return experiment;
}

/** Finishes the cells one after another, within their shared cost limit, and compares them. */
export async function finishExperiment(
  experiment: Experiment,
  parts: Parts,
  { onCellStart, onCellEnd, ...options }: ExperimentOptions,
): Promise<Comparison> {
  const { path, maxRunCost } = experiment;
  const folders = cellFolders(experiment);
  const cells: (WorkLeft & { folder: string })[] = [];
  for (const folder of folders) cells.push({ folder, ...(await workLeftIn(await runFolders.open(folder))) });
  // If this process is killed, an older comparison must not be mistaken for the final one.
  await remove(join(path, COMPARISON));

  let ended = 0;
  for (const [index, cell] of cells.entries()) {
    const run = await runFolders.open(cell.folder);
    const file = await readRunFile(run);
    const budget = (maxRunCost ?? Infinity) - cells.reduce((total, { spent }) => total + spent, 0);
    if (cell.hasOpenTrials && maxRunCost !== null)
      await writeRunFile(run, { ...file, maxRunCost: cell.spent + Math.max(0, budget) });
    onCellStart?.(index);
    const finish: Finish =
      cell.hasOpenTrials && budget <= 0
        ? { result: await run.score(), halt: 'run-cost', open: true, interrupted: false }
        : await finishRun(run, parts, options);
    cell.spent = (await workLeftIn(await runFolders.open(cell.folder))).spent;
    // A signal that came as this cell ended still stops the others.
    if (options.signal?.aborted && index < cells.length - 1) finish.interrupted = true;
    onCellEnd?.(finish, file.failUnder);
    if (!finish.open) ended++;
    if (finish.interrupted || (finish.halt !== null && finish.halt !== 'key-refused')) break;
  }

  const comparison = await compareFolders(folders);
  if (ended === cells.length) await writeJsonIn(path, COMPARISON, comparison);
  return comparison;
}
