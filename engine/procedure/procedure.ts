import { randomUUID } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { noop } from '../../agents/noop.js';
import { BAD_INPUT, InputError } from '../../dags/input-error.js';
import { cacheFolder } from '../../sandbox/cache.js';
import { SANDBOXES } from '../../sandbox/providers.js';
import { storeTask } from '../../tasks/stored.js';
import { isWithin } from '../../store/paths.js';
import type { Task } from '../../tasks/task.js';
import { FORMAT, type AddedHeader, type TraceEvent } from '../../traces/events.js';
import type { TrialRecord } from '../../traces/record.js';
import { trialAddress, type RunFolder } from '../../traces/run-folder.js';
import { EXIT, Stopped } from '../../cli/exit.js';
import { becomeDriver } from '../folders/driver-lock.js';
import { writeRunFile } from '../folders/run-file.js';
import { claimFolder } from '../folders/run-folder-name.js';
import { untilInterrupted } from '../../cli/interrupt.js';
import { DEFAULTS, type RunOptions } from '../options/run-options.js';
import { resumeLine } from '../paths.js';
import { SandboxChooser } from '../run/choose-sandbox.js';
import { play } from '../run/finish-run.js';
import { taskHeader } from '../run/task-header.js';
import { sharedSettings } from '../run/trial-settings.js';
import { note, warn } from '../../cli/terminal/print.js';
import { oneLine } from '../../cli/terminal/text.js';
import { runFolders } from '../folders/run-folders.js';
import { BUILT_IN } from '../run/parts.js';

export interface ProcedureOptions {
  json?: boolean;
  cancel?: boolean;
}

interface Procedure {
  /** The command's name. */
  name: string;
  /** Its files are stored, and its `folder` is never written to. */
  task: Task;
  options: Partial<RunOptions>;
  header: (run: RunFolder) => Promise<AddedHeader>;
  /** Its run folder is of no interest to its user. */
  unseen?: boolean;
}

export { blankTask } from '../../tasks/blank-task.js';

/** Makes the run folder of an audit, or of mining, judging or tuning: one trial, with no agent. */
export async function startProcedure({ name, task, header, unseen, ...given }: Procedure): Promise<RunFolder> {
  const once = { loop: 'single', rounds: 1, poll: 0, recheck: 0, concurrency: 1 } as const;
  const options = { ...DEFAULTS, ...once, ...given.options };
  const sandbox = await new SandboxChooser(options, name, SANDBOXES, warn).choose(task);
  const settings = { ...(await sharedSettings(options, { name: noop.name })), agentTimeMs: 1, sandbox };

  // The usual runs/ would be a change to the user's project.
  const home = unseen || isWithin(realpathSync('.'), realpathSync(task.folder)) ? join(cacheFolder(), 'runs') : 'runs';
  const avoid = task.base ? [task.base] : [];
  const run = await runFolders.create(
    claimFolder(unseen ? undefined : options.out, `${name}-${task.id}`, avoid, home),
    null,
  );
  const stored = await taskHeader(await storeTask(task, run.store), run.store, undefined);
  const procedure = { name, lanes: options.concurrency };
  const started = { type: 'started', format: FORMAT, task: stored, attempt: 1, settings, unclaimed: 0 } as const;
  await run.trace(trialAddress(task.id, 1)).append(0, [{ ...started, procedure, ...(await header(run)) }]);
  const { concurrency, maxRunCost = null, env = [] } = options;
  await writeRunFile(run, {
    format: FORMAT,
    id: randomUUID(),
    concurrency,
    failUnder: null,
    maxRunCost,
    taskFolders: [],
    env,
  });
  return run;
}

/** Plays a procedure in front of a user, and throws unless it comes to its end or is cancelled. */
export async function playProcedure(
  run: RunFolder,
  { cancel }: ProcedureOptions,
  progressOf: (event: TraceEvent, record: TrialRecord) => string | null,
): Promise<TrialRecord> {
  const say = (text: string | null): void => void (text && note(oneLine(text, 200)));
  const startedAt = Date.now();
  let heard = 0;
  // A trace is heard again each time that it is loaded.
  run.listener = (_, event, record) => {
    if (event.seq > heard && Date.parse(event.at) >= startedAt) say(progressOf(event, record));
    heard = Math.max(heard, event.seq);
  };
  const lock = await becomeDriver(run.path);
  const { faults, halt, stopped } = await untilInterrupted(say, async (signal) => {
    const ending = await play(run, BUILT_IN, lock, { signal, cancel, onProgress: say });
    return { ...ending!, stopped: signal.aborted };
  }).finally(() => lock.release());

  const record = (await run.procedure())!;
  if (record.standing.stop === 'finished' || record.standing.stop === 'cancelled') return record;
  if (record.error?.startsWith(BAD_INPUT)) throw new InputError(record.error.slice(BAD_INPUT.length));
  const resume = `Nothing is lost. Carry on with: ${resumeLine(run.path)}`;
  if (stopped) throw new Stopped(`interrupted.\n${resume}`, EXIT.interrupted);
  if (halt === 'run-cost')
    throw new Stopped(`paused at --max-run-cost.\n${resume} --max-run-cost MORE`, EXIT.gateFailed);
  if (halt === 'max-wait') throw new Error(`paused, since the provider has been down for too long.\n${resume}`);
  throw new Error(`${record.error ?? faults[0] ?? 'the disk is full.'}\n${resume}`);
}
