import { randomUUID } from 'node:crypto';
import { realpathSync } from 'node:fs';
import type { Procedure, ProcedurePlan } from '../../activities/procedure.js';
import { noop } from '../../agents/noop.js';
import { SANDBOXES } from '../../sandbox/providers.js';
import { isWithin } from '../../store/paths.js';
import { storeTask } from '../../tasks/stored.js';
import { FORMAT } from '../../traces/events.js';
import { trialAddress, type RunFolder } from '../../traces/run-folder.js';
import { cachedRuns, markStartedHere } from '../folders/newest-run.js';
import { writeRunFile } from '../folders/run-file.js';
import { claimFolder } from '../folders/run-folder-name.js';
import { runFolders } from '../folders/run-folders.js';
import { DEFAULTS, type RunOptions } from '../options/run-options.js';
import { SandboxChooser } from '../run/choose-sandbox.js';
import { taskHeader } from '../run/task-header.js';
import { sharedSettings } from '../run/trial-settings.js';

/** The options of a run that a procedure may have too: its sandbox, its model, its cost limit and its folder. */
export type ProcedureOptions = Partial<RunOptions>;

/** Every trace has an agent's settings. A procedure's say that there is none. */
const NO_AGENT = { loop: 'single', rounds: 1, poll: 0, recheck: 0 } as const;

/** Makes a procedure's run folder, which holds one trace. */
export async function startProcedure<Options>(
  procedure: Procedure<Options>,
  given: Options & ProcedureOptions,
  onMessage: (text: string) => void,
): Promise<RunFolder> {
  const { name } = procedure;
  const plan = await procedure.plan!(given);
  const { task, lanes } = plan;
  const options = { ...DEFAULTS, ...NO_AGENT, ...given, ...(plan.sandbox && { sandbox: plan.sandbox }) };
  const sandbox = await new SandboxChooser(options, name, SANDBOXES, onMessage).choose(task, plan.mustIsolate);
  const settings = { ...(await sharedSettings(options, { name: noop.name })), agentTimeMs: 1, sandbox };

  const run = await runFolders.create(claimFolderFor(name, plan, options.out));
  if (isWithin(run.path, cachedRuns())) markStartedHere(run.path);
  const address = trialAddress(task.id, 1);
  const stored = await taskHeader(await storeTask(task, run.store), run.store, undefined);
  const started = { type: 'started', format: FORMAT, task: stored, attempt: 1, settings, unclaimed: 0 } as const;
  await run.trace(address).append(0, [{ ...started, procedure: { name, lanes }, ...(await plan.header(run.store)) }]);
  const { maxRunCost = null, env = [] } = options;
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
