import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { storeTask } from '../../tasks/stored.js';
import type { Task } from '../../tasks/task.js';
import { FORMAT, type EventOf, type TraceEvent } from '../../traces/events.js';
import { outcomeOf, trialResult } from '../../traces/results/trial-result.js';
import { writeOldTrial, type OldTrial } from '../../procedures/regrade/old-trial.js';
import { writeRunFile } from '../folders/run-file.js';
import { DEFAULTS, type Given } from '../options/run-options.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { claimFolder } from '../folders/run-folder-name.js';
import { Locks } from '../run/locks.js';
import { taskHeader } from '../run/task-header.js';
import { carryBlobs, carryTrialFiles } from './carry-files.js';
import type { RegradePlan } from './plan.js';
import { writeRegradeFile } from './regrade-file.js';
import { runFolders } from '../folders/run-folders.js';

type TaskHeader = EventOf<'started'>['task'];

/** Makes the new run folder, which needs the old one no more. Every trace begins before any ends, so a part of a regrade never reads as a whole run. */
export async function createRegrade(
  { old, trials, taskFolders }: RegradePlan,
  { out, concurrency = DEFAULTS.concurrency, maxRunCost }: Given,
  warn: (text: string) => void,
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
  }

  await carryBlobs(old, run);
  for (const { address, retest } of trials) {
    await carryTrialFiles(old, run, address, { verdicts: !retest });
    const { events, outcome } = await readEvents(old, address);
    if (retest) await writeOldTrial(run, address, { events, outcome, sameEnvironment: retest.sameEnvironment });
    else {
      await run.trace(address).append(1, events);
      await run.writeJson(`${address}/result.json`, trialResult(await run.trace(address).read()));
    }
    run.release(address);
  }
  const limits = { concurrency, failUnder: null, maxRunCost: maxRunCost ?? null };
  await writeRunFile(run, {
    format: FORMAT,
    id: randomUUID(),
    ...limits,
    taskFolders: [...taskFolders, old.path],
    env: [],
  });
  return run;
}

async function readEvents(old: RunFolder, trial: string): Promise<Pick<OldTrial, 'events' | 'outcome'>> {
  const events: TraceEvent[] = [];
  old.listener = (_, event) => events.push(event);
  const outcome = outcomeOf(await old.trace(trial).read());
  old.release(trial);
  if (events.at(-1)?.type !== 'ended') throw new Error(`${trial} has been resumed since the regrade began`);
  return { events: events.slice(1), outcome };
}

async function storeAgain(source: Task, { store }: RunFolder, locks: Locks): Promise<TaskHeader> {
  const task = await storeTask(source, store);
  return taskHeader(task, store, locks.testsOf(source, task.digest));
}
