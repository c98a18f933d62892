import { findTrial } from '../folders/find-trial.js';
import { loadTask as loadWholeTask } from '../../tasks/load.js';
import type { TraceEvent } from '../../traces/events.js';
import type { RunResult } from '../../traces/results/run-result.js';
import type { Task } from './task.js';
import { runFolders } from '../folders/run-folders.js';
import { FORMATS } from '../formats.js';

export async function loadTask(path: string): Promise<Task> {
  const {
    id,
    format,
    folder,
    instruction,
    category,
    tags,
    warnings = [],
    ...task
  } = await loadWholeTask(path, FORMATS);
  const units = task.units.map(({ id, requirement, needs, scope, tested }) => ({
    id,
    requirement,
    needs,
    scope,
    tested,
  }));
  return { id, format, folder, instruction, category, tags, units, warnings };
}

export function scoreRun(folder: string): Promise<RunResult> {
  return runFolders.existing(folder).score();
}

export async function readTrace(
  folder: string,
  { task, attempt = 1 }: { task: string; attempt?: number },
): Promise<TraceEvent[]> {
  const run = runFolders.existing(folder);
  const events: TraceEvent[] = [];
  // A copy, since the fold goes on using the event.
  run.listener = (_, event) => events.push(structuredClone(event));
  await run.trace(findTrial(run, task, String(attempt))).read();
  return events;
}
