import { basename } from 'node:path';
import { storeTask } from '../../tasks/stored.js';
import type { Task } from '../../tasks/task.js';
import type { EventOf } from '../../traces/events.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { claimFolder } from '../../engine/folders/run-folder-name.js';
import { Locks } from '../../engine/run/locks.js';
import { taskHeader } from '../../engine/run/task-header.js';
import { warn } from '../../cli/terminal/print.js';
import type { RegradePlan } from './plan.js';
import { writeRegradeFile } from './task-folders.js';
import { runFolders } from '../../engine/folders/run-folders.js';

type TaskHeader = EventOf<'started'>['task'];

/** Makes the new run folder. Every trace begins before any ends, so a part of a regrade never reads as a whole run. */
export async function createRegrade(
  { old, trials, taskFolders }: RegradePlan,
  out: string | undefined,
): Promise<RunFolder> {
  const tasks = [...new Set(trials.flatMap(({ retest }) => retest?.task ?? []))];
  const locks = new Locks(
    new Map(await Promise.all(tasks.map(async (task) => [task, await Locks.read(task)] as const))),
  );
  const sources = tasks.flatMap(({ base, hidden }) => [base, hidden]).filter((folder) => folder !== null);
  const run = await runFolders.create(claimFolder(out, 'regrade', [old.path, ...sources]));
  await writeRegradeFile(run, old, taskFolders);

  const stored = new Map<Task, TaskHeader>();
  for (const task of tasks) stored.set(task, await storeAgain(task, run, locks));
  for (const warning of locks.warnings()) warn(warning);

  for (const { address, header, retest } of trials) {
    const changed = retest && {
      task: stored.get(retest.task)!,
      settings: { ...header.settings, ...retest.settings },
      // A replay's recorded verdicts stay those of the first version, however often it is regraded.
      regradedFrom: { run: basename(old.path), digest: ((header.replay && header.regradedFrom) ?? header.task).digest },
    };
    await run.trace(address).append(0, [{ ...header, ...changed }]);
    run.release(address);
  }
  return run;
}

async function storeAgain(source: Task, { store }: RunFolder, locks: Locks): Promise<TaskHeader> {
  const task = await storeTask(source, store);
  return taskHeader(task, store, locks.testsOf(source, task.digest));
}
