import { join } from 'node:path';
import type { Foreseen } from '../../activities/format.js';
import type { Agent } from '../../agents/agent.js';
import { noop } from '../../agents/noop.js';
import { oracle } from '../../agents/oracle.js';
import { InputError } from '../../dags/input-error.js';
import type { Task, TaskSpec } from '../../tasks/task.js';
import type { TrialSettings } from '../../traces/settings.js';
import type { Step, Variables } from './task/spec.js';
import { fillVariables } from './task/variables.js';

export function foresee(task: Task, settings: TrialSettings, env: Record<string, string>): Foreseen {
  const images = task.harbor!.steps.map(({ verifier }) => verifier.separate?.image);
  return {
    faults: settingsFaults(task, settings, env),
    needsNetwork: Object.keys(task.services).length === 0 && needsNetwork(task, settings),
    dockerfiles: images.flatMap((image) =>
      image && 'folder' in image ? [join(task.folder, image.folder, 'Dockerfile')] : [],
    ),
  };
}

/** A solution is the task's own code, so it has the task's network. A real agent needs `--network open` too. */
export function isAgentOnline(settings: TrialSettings, step: Step): boolean {
  return step.agent.online && (settings.network === 'open' || uses(settings, oracle) || uses(settings, noop));
}

/** A user's own agent may have the name of a built-in one. */
function uses({ agent, custom, agentModule }: TrialSettings, builtIn: Agent): boolean {
  return agent === builtIn.name && !custom && !agentModule;
}

export function needsNetwork({ harbor }: TaskSpec, settings: TrialSettings): boolean {
  return harbor!.startup.online || harbor!.steps.some((step) => step.verifier.online || isAgentOnline(settings, step));
}

/** Why a trial with these settings could only end as an error. */
export function settingsFaults(task: TaskSpec, settings: TrialSettings, passed: Record<string, string>): string[] {
  const { startup, steps, solutionEnv } = task.harbor!;
  const isOracle = uses(settings, oracle);
  const ofVerifiers = steps.flatMap(({ verifier }) => [verifier.env, verifier.separate?.startup.env ?? {}]);
  const faults = [startup.env, ...ofVerifiers, isOracle ? solutionEnv : {}].flatMap((env) => unfilled(env, passed));
  const unsolved = task.units.find((_, step) => steps[step]?.solution === null);
  if (isOracle && unsolved) faults.push(`oracle has no solution/solve.sh for ${unsolved.id}`);

  const phases = steps.flatMap((step) => [
    isAgentOnline(settings, step),
    step.verifier.separate ? startup.online : step.verifier.online,
  ]);
  if (Object.keys(task.services).length > 0 && phases.includes(!startup.online)) {
    const fix =
      startup.online && settings.network !== 'open' ? 'Start a run with --network open' : 'Run it with Harbor';
    faults.push(`with services, the agent and the tests must have the same network. ${fix}`);
  }
  return [...new Set(faults)];
}

function unfilled(variables: Variables, passed: Record<string, string>): string[] {
  return Object.entries(variables).flatMap(([name, value]) => {
    try {
      fillVariables({ [name]: value }, passed);
      return [];
    } catch (error) {
      if (error instanceof InputError) return [error.message];
      throw error;
    }
  });
}
