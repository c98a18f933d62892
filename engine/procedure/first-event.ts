import type { ProcedurePlan } from '../../activities/procedure.js';
import { noop } from '../../agents/noop.js';
import { SANDBOXES } from '../../sandbox/providers.js';
import type { Store } from '../../store/store.js';
import { storeTask } from '../../tasks/stored.js';
import { FORMAT, type EventOf } from '../../traces/events.js';
import type { TrialSettings } from '../../traces/settings.js';
import { DEFAULTS, type RunOptions } from '../options/run-options.js';
import { SandboxChooser } from '../run/choose-sandbox.js';
import { taskHeader } from '../run/task-header.js';
import { sharedSettings } from '../run/trial-settings.js';

/** The options of a run that a procedure may have too: its sandbox, its model, its cost limit and its folder. */
export type ProcedureOptions = Partial<RunOptions>;

/** Every trace has an agent's settings. A procedure's say that there is none. */
const NO_AGENT = { loop: 'single', rounds: 1, poll: 0, recheck: 0 } as const;

/** Checks the options against this machine, and writes nothing. */
export async function procedureSettings(
  name: string,
  plan: Pick<ProcedurePlan, 'task' | 'sandbox' | 'mustIsolate'>,
  given: ProcedureOptions,
  onMessage: (text: string) => void,
): Promise<TrialSettings> {
  const options = { ...DEFAULTS, ...NO_AGENT, ...given, ...(plan.sandbox && { sandbox: plan.sandbox }) };
  const sandbox = await new SandboxChooser(options, name, SANDBOXES, onMessage).choose(plan.task, plan.mustIsolate);
  return { ...(await sharedSettings(options, { name: noop.name })), agentTimeMs: 1, sandbox };
}

export async function firstEvent(
  name: string,
  plan: ProcedurePlan,
  settings: TrialSettings,
  store: Store,
): Promise<EventOf<'started'>> {
  const task = await taskHeader(await storeTask(plan.task, store), store, undefined);
  const started = { type: 'started', format: FORMAT, task, attempt: 1, settings, unclaimed: 0 } as const;
  return { ...started, procedure: { name, lanes: plan.lanes }, ...(await plan.header(store)) };
}
