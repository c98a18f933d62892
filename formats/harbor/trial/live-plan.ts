import { oracle } from '../../../agents/oracle.js';
import { InputError } from '../../../dags/input-error.js';
import { EnvironmentError } from '../../../sandbox/environment.js';
import { TooLarge } from '../../../sandbox/sandbox.js';
import { contentOf } from '../../../store/manifests.js';
import { EMPTY_TREE } from '../../../store/tree.js';
import type { Step } from '../task/spec.js';
import { fillVariables } from '../task/variables.js';
import type { EventBody } from '../../../traces/events.js';
import { permanentFailure } from '../../../activities/trial/failures.js';
import { LiveContainer } from './live-container.js';
import { verifierImage } from './live-verifier.js';
import { installProgram } from '../../../activities/trial/program.js';
import type { TrialContext } from '../../../activities/trial/context.js';

/** Finds what would end a Harbor trial as an error before an agent is paid, and takes the first snapshot. */
export async function prepareLive(context: TrialContext, signal: AbortSignal): Promise<EventBody[]> {
  const { startup, steps } = context.task.harbor!;
  checkSettings(context);
  const bare = await context.bareSpec(context.tester, signal);
  await installProgram(context, bare.environment.platform);
  for (const { verifier } of steps) if (verifier.separate) await verifierImage(context, verifier.separate, signal);

  const network = startup.online || steps.some((step) => step.verifier.online || isAgentOnline(context, step));
  const idle = { ...startup, entrypoint: [], command: undefined, ready: 'true', healthCheck: null };
  const container = await LiveContainer.open(context, { ...bare, network }, idle, signal);
  const snapshot = await container.snapshot().finally(() => container.sandbox.close());
  const tree = await context.store.trees.save(snapshot);
  return [
    await context.preparedEvent(snapshot, EMPTY_TREE, bare.environment),
    { type: 'snapshot', trigger: 'start', tree, content: contentOf(snapshot) },
  ];
}

/** A solution is the task's own code, so it has the task's network. A real agent needs the user's word too. */
export function isAgentOnline({ hasRealAgent, settings }: TrialContext, step: Step): boolean {
  return step.agent.online && (settings.network === 'open' || !hasRealAgent);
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

function checkSettings(context: TrialContext): void {
  const { task, settings, deps, agent } = context;
  const { startup, steps, solutionEnv } = task.harbor!;
  for (const { verifier } of steps) {
    for (const env of [verifier.env, verifier.separate?.startup.env ?? {}]) fillVariables(env, deps.env);
  }
  if (agent === oracle) {
    fillVariables(solutionEnv, deps.env);
    const unsolved = steps.findIndex(({ solution }) => solution === null);
    if (unsolved >= 0) throw permanentFailure(`oracle has no solution/solve.sh for ${task.units[unsolved]!.id}`);
  }
  const phases = steps.flatMap((step) => [
    isAgentOnline(context, step),
    step.verifier.separate ? startup.online : step.verifier.online,
  ]);
  if (Object.keys(task.services).length > 0 && phases.includes(!startup.online)) {
    const fix =
      startup.online && settings.network !== 'open' ? 'Start a run with --network open' : 'Run it with Harbor';
    throw permanentFailure(`with services, the agent and the tests must have the same network. ${fix}`);
  }
}
