import { InputError } from '../../../dags/input-error.js';
import { EnvironmentError } from '../../../sandbox/environment.js';
import { TooLarge } from '../../../sandbox/sandbox.js';
import { contentOf } from '../../../store/manifests.js';
import { EMPTY_TREE } from '../../../store/tree.js';
import type { Step } from '../task/spec.js';
import { needsNetwork, settingsFaults } from '../foresee.js';
import type { EventBody } from '../../../traces/events.js';
import { permanentFailure } from '../../../activities/trial/failures.js';
import { LiveContainer } from './live-container.js';
import { verifierImage } from './live-verifier.js';
import { installProgram } from '../../../activities/trial/program.js';
import type { TrialContext } from '../../../activities/trial/context.js';

/** Finds what would end a Harbor trial as an error before an agent is paid, and takes the first snapshot. */
export async function prepareLive(context: TrialContext, signal: AbortSignal): Promise<EventBody[]> {
  const { startup, steps } = context.task.harbor!;
  const faults = settingsFaults(context.task, context.settings, context.deps.env);
  if (faults.length > 0) throw permanentFailure(faults.join('\n'));
  const bare = await context.bareSpec(context.tester, signal);
  await installProgram(context, bare.environment.platform);
  for (const { verifier } of steps) if (verifier.separate) await verifierImage(context, verifier.separate, signal);

  const network = needsNetwork(context.task, context.settings);
  const idle = { ...startup, entrypoint: [], command: undefined, ready: 'true', healthCheck: null };
  const container = await LiveContainer.open(context, { ...bare, network }, idle, signal);
  const snapshot = await container.snapshot().finally(() => container.sandbox.close());
  const tree = await context.store.trees.save(snapshot);
  return [
    await context.preparedEvent(snapshot, EMPTY_TREE, bare.environment),
    { type: 'snapshot', trigger: 'start', tree, content: contentOf(snapshot) },
  ];
}

/** A step's part of the trial's agent time, which the run's options may have changed. */
export function stepTimeMs({ task, settings }: TrialContext, { agent }: Step): number {
  return Math.min((agent.timeoutMs * settings.agentTimeMs) / task.agentTimeMs!, settings.roundTimeMs ?? Infinity);
}

/** Another try would only repeat these, and would run the step again to do it. */
export function rethrowPermanent(error: unknown): never {
  const lasts = error instanceof EnvironmentError || error instanceof InputError || error instanceof TooLarge;
  throw lasts ? permanentFailure(error.message) : error;
}
