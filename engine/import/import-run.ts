import { basename, resolve } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { EMPTY_TREE } from '../../store/tree.js';
import { findTaskFolders, loadTask } from '../../tasks/load.js';
import type { Task } from '../../tasks/task.js';
import { quote } from '../../tasks/wording.js';
import type { RunFolder } from '../../traces/run-folder.js';
import type { RunResult } from '../../traces/results/run-result.js';
import { claimFolder } from '../folders/run-folder-name.js';
import type { Source } from '../../formats/loopsbench/import/import-header.js';
import { readSource } from '../../formats/loopsbench/import/read-source.js';
import { TrialImport } from '../../formats/loopsbench/import/import-trial.js';
import { readOutputFolder } from '../../formats/loopsbench/import/output-folder.js';
import { writeResults } from '../run/finish-run.js';
import { runFolders } from '../folders/run-folders.js';
import { FORMATS } from '../formats.js';

type Warn = (text: string) => void;

/** Writes a LoopsBench output folder as a run. Bad input is found before anything is written. */
export async function importRun(
  folder: string,
  { out, tasks }: { out?: string; tasks?: string },
  warn: Warn,
): Promise<{ run: RunFolder; result: RunResult }> {
  const output = await readOutputFolder(folder);
  const ids = new Set(output.trials.map(({ task }) => task));
  const specs = tasks === undefined ? new Map<string, Task>() : await loadTasks(tasks, ids, warn);
  if (tasks === undefined) warn('Without --tasks, the scores of units, regressions and plans are unknown.');
  if (output.agent === null) warn(`${folder} has no run_metadata.json, so the agent and the model are unknown.`);

  const trials: Source[] = [];
  for (const trial of output.trials) trials.push(await readSource(trial, output, specs.get(trial.task) ?? null, warn));

  const inputs = [resolve(folder), ...[...specs.values()].map((spec) => spec.folder)];
  const run = await runFolders.create(claimFolder(out, 'import', inputs));
  const emptyTree = await run.store.trees.save(EMPTY_TREE);
  for (const trial of trials) await new TrialImport(run, trial, emptyTree).write();
  const result = await run.score();
  await writeResults(run, result);
  return { run, result };
}

/** A task that is missing or cannot be read does not stop the import, unless all are. */
async function loadTasks(dataset: string, ids: Set<string>, warn: Warn): Promise<Map<string, Task>> {
  const folders = new Map((await findTaskFolders([dataset], FORMATS)).map((folder) => [basename(folder), folder]));
  const specs = new Map<string, Task>();
  const faults: string[] = [];
  for (const id of ids) {
    try {
      const spec = folders.has(id) ? await loadTask(folders.get(id)!, FORMATS) : null;
      if (spec?.format === 'loopsbench') specs.set(id, spec);
      else faults.push(`${dataset}: it has no LoopsBench task ${quote(id)}. Name the data set that was run.`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(error.message);
    }
  }
  if (specs.size === 0) throw new InputError(faults[0]);
  for (const fault of faults) warn(`${fault} Until then, the scores of its units and plans are unknown.`);
  return specs;
}
