import { oracle } from '../../agents/oracle.js';
import { InputError } from '../../dags/input-error.js';
import { EnvironmentError } from '../../sandbox/environment.js';
import { TooLarge } from '../../sandbox/sandbox.js';
import { contentOf } from '../../store/manifests.js';
import { EMPTY_TREE } from '../../store/tree.js';
import type { Step } from '../../tasks/harbor/spec.js';
import { fillVariables } from '../../tasks/harbor/variables.js';
import type { EventBody } from '../../traces/events.js';
import { lastingFailure } from '../failures.js';
import { LiveContainer } from './live-container.js';
import { verifierImage } from './live-verifier.js';
import { installProgram } from '../program.js';
import type { Site } from '../site.js';

/** Finds what would end a Harbor trial as an error before an agent is paid, and takes the first snapshot. */
export async function prepareLive(site: Site, signal: AbortSignal): Promise<EventBody[]> {
  const { startup, steps } = site.task.harbor!;
  checkSettings(site);
  const bare = await site.bareSpec(site.tester, signal);
  await installProgram(site, bare.environment.platform);
  for (const { verifier } of steps) if (verifier.separate) await verifierImage(site, verifier.separate, signal);

  const network = startup.online || steps.some((step) => step.verifier.online || isAgentOnline(site, step));
  const idle = { ...startup, entrypoint: [], command: undefined, ready: 'true', healthCheck: null };
  const container = await LiveContainer.open(site, { ...bare, network }, idle, signal);
  const snapshot = await container.snapshot().finally(() => container.sandbox.close());
  const tree = await site.store.trees.save(snapshot);
  return [
    await site.preparedEvent(snapshot, EMPTY_TREE, bare.environment),
    { type: 'snapshot', trigger: 'start', tree, content: contentOf(snapshot) },
  ];
}

/** A solution is the task's own code, so it has the task's network. A real agent needs the user's word too. */
export function isAgentOnline({ hasRealAgent, settings }: Site, step: Step): boolean {
  return step.agent.online && (settings.network === 'open' || !hasRealAgent);
}

/** A step's part of the trial's agent time, which the run's options may have changed. */
export function stepTimeMs({ task, settings }: Site, { agent }: Step): number {
  return Math.min((agent.timeoutMs * settings.agentTimeMs) / task.agentTimeMs!, settings.roundTimeMs ?? Infinity);
}

/** Another try would only repeat these, and would play the step again to do it. */
export function rethrowLasting(error: unknown): never {
  const lasts = error instanceof EnvironmentError || error instanceof InputError || error instanceof TooLarge;
  throw lasts ? lastingFailure(error.message) : error;
}

function checkSettings(site: Site): void {
  const { task, settings, deps, agent } = site;
  const { startup, steps, solutionEnv } = task.harbor!;
  for (const { verifier } of steps) {
    for (const env of [verifier.env, verifier.separate?.startup.env ?? {}]) fillVariables(env, deps.env);
  }
  if (agent === oracle) {
    fillVariables(solutionEnv, deps.env);
    const unsolved = steps.findIndex(({ solution }) => solution === null);
    if (unsolved >= 0) throw lastingFailure(`oracle has no solution/solve.sh for ${task.units[unsolved]!.id}`);
  }
  const phases = steps.flatMap((step) => [
    isAgentOnline(site, step),
    step.verifier.separate ? startup.online : step.verifier.online,
  ]);
  if (Object.keys(task.services).length > 0 && phases.includes(!startup.online)) {
    const fix =
      startup.online && settings.network !== 'open' ? 'Start a run with --network open' : 'Run it with Harbor';
    throw lastingFailure(`with services, the agent and the tests must have the same network. ${fix}`);
  }
}
