import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { CheckSettings } from '../../dags/soundness.js';
import { check, type CheckResult } from '../../procedures/check/index.js';
import { remove } from '../../store/disk.js';
import type { Task } from '../../tasks/task.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { driverOf } from '../folders/driver-lock.js';
import { cachedRuns, markStartedHere } from '../folders/newest-run.js';
import { runFolders } from '../folders/run-folders.js';
import type { RunOptions } from '../options/run-options.js';
import { finishProcedure, type ProcedureEnding } from '../procedure/finish.js';
import { createRun } from '../run/create-run.js';
import { finishRun, type FinishOptions } from '../run/finish-run.js';
import { lockPath } from '../run/locks.js';
import { BUILT_IN, formatOf } from '../run/parts.js';
import { planRun } from '../run/plan-run.js';

/** Makes the run folder of one task's check, in Pawl's cache. */
export async function startCheck(
  task: Task,
  given: RunOptions,
  settings: CheckSettings,
  warn: (text: string) => void,
): Promise<RunFolder> {
  const { hasGoldPerUnit, isJudged } = formatOf(task);
  const byRuns = !hasGoldPerUnit && !isJudged && task.gold.size === 0;
  const options = { ...given, agent: 'oracle', attempts: 1, poll: 0, unlocked: true };
  const selection = { tasks: [task], unreadable: [] };
  const plan = await planRun(selection, options, BUILT_IN, warn);

  await mkdir(cachedRuns(), { recursive: true });
  // Under the home folder, which an engine in a virtual machine can see.
  const out = await mkdtemp(join(cachedRuns(), 'check-'));
  markStartedHere(out);
  const quiet = (): void => undefined;
  try {
    for (const [agent, attempts] of byRuns ? Object.entries({ oracle: settings.tries, noop: 1 }) : []) {
      const own = { ...options, agent, attempts, out: join(out, agent) };
      await createRun(await planRun(selection, own, BUILT_IN, quiet), quiet);
    }
    const header = {
      procedure: { name: check.name, lanes: 1 },
      checking: { ...settings, byRuns, lock: lockPath(task) },
    };
    // A draft's `--env` is for its agent, and not for the tests.
    return await createRun({ ...plan, env: [], options: { ...options, out } }, quiet, header);
  } catch (error) {
    await remove(out);
    throw error;
  }
}

/** Runs what is left of a check. Its folder stays only if the check was interrupted or paused. */
export async function finishCheck(run: RunFolder, options: FinishOptions): Promise<ProcedureEnding<CheckResult>> {
  let canResume = false;
  try {
    const ending = (await finishAgents(run, options)) ?? (await finishProcedure(check, run, options));
    if (!ending.hasEnded && ending.error !== null) throw new Error(ending.error);
    canResume = !ending.hasEnded;
    return ending;
  } catch (error) {
    // Another process may be finishing this check.
    canResume = driverOf(run.path) !== null;
    throw error;
  } finally {
    if (!canResume) await remove(run.path);
  }
}

/** Finishes the runs that the check of a script reads. It gives `null` once they have all ended. */
async function finishAgents(run: RunFolder, options: FinishOptions): Promise<ProcedureEnding<never> | null> {
  const { task, checking } = (await run.procedure())!.header;
  for (const agent of checking!.byRuns ? ['oracle', 'noop'] : []) {
    options.onProgress?.(`${task.id}: running ${agent}`);
    const { result, halt, open } = await finishRun(runFolders.existing(join(run.path, agent)), BUILT_IN, options);
    const error = result.trials.find(({ error }) => error)?.error ?? null;
    if (open || error) return { hasEnded: false, halt, error };
  }
  return null;
}
