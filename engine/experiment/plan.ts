import { join } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { FORMAT } from '../../traces/events.js';
import { claimFolder } from '../folders/run-folder-name.js';
import type { RunOptions } from '../options/run-options.js';
import { createRun, foldersRead } from '../run/create-run.js';
import type { Parts } from '../run/parts.js';
import { planRun, type RunPlan } from '../run/plan-run.js';
import type { Selection } from '../run/select-tasks.js';
import { writeExperiment, type Experiment } from './folder.js';
import type { Cell } from './matrix.js';

type Warn = (text: string) => void;

/** By cell. All have been checked, and nothing is written yet. */
export type ExperimentPlan = Map<string, RunPlan>;

export async function planExperiment(
  selection: Selection,
  { cells, dryRun }: { cells: Cell<RunOptions>[]; dryRun?: boolean },
  parts: Parts,
  warn: Warn,
): Promise<ExperimentPlan> {
  const plan: ExperimentPlan = new Map();
  const warnOnce = withoutRepeats(warn);
  for (const { name, options } of cells) {
    try {
      plan.set(name, await planRun(selection, { ...options, dryRun }, parts, warnOnce));
    } catch (error) {
      throw error instanceof InputError ? new InputError(`matrix cell ${name}: ${error.message}`) : error;
    }
  }
  return plan;
}

/** Every cell's run is made before any is started, so all have the same tasks, and `resume` needs no config file. */
export async function createExperiment(plan: ExperimentPlan, warn: Warn): Promise<Experiment> {
  const anyCell = [...plan.values()][0]!;
  const { out, maxRunCost = null } = anyCell.options;
  const path = claimFolder(out, 'experiment', foldersRead(anyCell));
  const warnOnce = withoutRepeats(warn);
  for (const [name, cell] of plan)
    await createRun({ ...cell, options: { ...cell.options, out: join(path, name) } }, warnOnce);
  const experiment: Experiment = { path, format: FORMAT, cells: [...plan.keys()], maxRunCost };
  await writeExperiment(experiment);
  return experiment;
}

function withoutRepeats(warn: Warn): Warn {
  const said = new Set<string>();
  return (text) => {
    if (!said.has(text)) warn(text);
    said.add(text);
  };
}
