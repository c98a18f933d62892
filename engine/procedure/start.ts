import { randomUUID } from 'node:crypto';
import { realpathSync } from 'node:fs';
import type { Procedure, ProcedurePlan } from '../../activities/procedure.js';
import { isWithin } from '../../store/paths.js';
import { FORMAT } from '../../traces/events.js';
import { trialAddress, type RunFolder } from '../../traces/run-folder.js';
import { cachedRuns, markStartedHere } from '../folders/newest-run.js';
import { writeRunFile } from '../folders/run-file.js';
import { claimFolder } from '../folders/run-folder-name.js';
import { runFolders } from '../folders/run-folders.js';
import { firstEvent, procedureSettings, type ProcedureOptions } from './first-event.js';

/** Makes a procedure's run folder, which holds one trace. */
export async function startProcedure<Options>(
  procedure: Procedure<Options>,
  given: Options & ProcedureOptions,
  onMessage: (text: string) => void,
): Promise<RunFolder> {
  const { name } = procedure;
  const plan = await procedure.plan!(given);
  const { task, lanes } = plan;
  const settings = await procedureSettings(name, plan, given, onMessage);

  const run = await runFolders.create(claimFolderFor(name, plan, given.out));
  if (isWithin(run.path, cachedRuns())) markStartedHere(run.path);
  const address = trialAddress(task.id, 1);
  await run.trace(address).append(0, [await firstEvent(name, plan, settings, run.store)]);
  const { maxRunCost = null, env = [] } = given;
  const file = { id: randomUUID(), concurrency: lanes, failUnder: null, maxRunCost, taskFolders: [], env };
  await writeRunFile(run, { format: FORMAT, ...file });
  if (plan.hasNoSteps) {
    await run.trace(address).append(1, [{ type: 'ended', stop: 'finished' }]);
    await run.writeJson(`${address}/result.json`, { stop: 'finished' });
  }
  return run;
}

function claimFolderFor(name: string, { task, isScratch }: ProcedurePlan, out: string | undefined): string {
  // The usual runs/ would be a change to the user's project.
  const isInProject = isWithin(realpathSync('.'), realpathSync(task.folder));
  const home = isScratch || isInProject ? cachedRuns() : 'runs';
  return claimFolder(isScratch ? undefined : out, `${name}-${task.id}`, task.base ? [task.base] : [], home);
}
