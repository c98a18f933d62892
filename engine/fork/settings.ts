import { InputError } from '../../dags/input-error.js';
import { isParallelLoop } from '../../dags/loops.js';
import type { StoredTask } from '../../tasks/stored.js';
import type { TrialSettings } from '../../traces/settings.js';
import { withDefaults, type Given, type RunOptions } from '../options/run-options.js';
import { builtInName, chooseAgent, type ChosenAgent } from '../run/choose-agent.js';
import { SandboxChooser } from '../run/choose-sandbox.js';
import { downloadWarnings } from '../run/download-warnings.js';
import { checkFeedbackFits } from '../run/loop-settings.js';
import { BUILT_IN } from '../run/parts.js';
import { checkStagesFit } from '../run/stages.js';
import { sharedSettings, typedVariables } from '../run/trial-settings.js';
import type { Origin } from './origin.js';

interface ForkSettings {
  settings: TrialSettings;
  options: RunOptions;
  /** Each `--env` as it was typed. */
  env: string[];
}

/** The original's settings and what was left of its budgets, with those that the user gave in their place. */
export async function forkSettings(
  origin: Origin,
  { task, env }: { task: StoredTask; env: string[] },
  given: Given,
  warn: (text: string) => void,
): Promise<ForkSettings> {
  const before = origin.header.settings;
  const hasOtherAgent = (given.agent ?? given.agentCmd ?? given.agentFile) !== undefined;
  const model = hasOtherAgent && given.agent !== before.agent ? undefined : (before.model ?? undefined);
  const options = withDefaults({ ...inherited(origin, given.loop ?? before.loop), model, env, ...given });
  const agent = hasOtherAgent ? await chooseAgent(options, BUILT_IN.agents) : await sameAgent(before, options);
  if (task.staged) checkStagesFit(task.id, options);
  if (origin.hasRegression && (options.ratchet || options.route === 'dag'))
    throw new InputError(
      `${task.id} has a regression at checkpoint ${origin.fork.checkpoint}, so the ratchet would undo all work that does not repair it. Choose an earlier checkpoint, or add ${options.ratchet ? '--no-ratchet' : '--route plan'}.`,
    );
  const fresh = await sharedSettings(options, agent, before.prices);
  checkFeedbackFits({ folder: task.id, gold: new Map(task.gold) }, fresh);
  const needs = {
    ...task,
    folder: task.id,
    dockerfile: task.dockerfile && { path: task.dockerfile.path, context: '', secrets: [] },
  };
  const settings: TrialSettings = {
    ...fresh,
    // These decide what the tests say, and what the requirements in the workspace hold.
    ...{ showGraph: before.showGraph, passRewards: before.passRewards, sharesTime: before.sharesTime },
    guidance: fresh.guidance ?? before.guidance,
    agentTimeMs: options.agentTime!,
    sandbox: await new SandboxChooser(options, builtInName(agent), BUILT_IN.sandboxes, warn).choose(needs),
  };
  for (const warning of downloadWarnings(new Map([[task, settings]]))) warn(warning);
  return { settings, options, env: typedVariables(options, agent) };
}

function inherited({ header: { settings }, used }: Origin, loop: TrialSettings['loop']): Given {
  const { workers, route, ratchet, feedback, feedbackModel, recheck, control, sandbox, image, platform, network } =
    settings;
  const { budget, resources, testerNetwork } = settings;
  // A budget that was used up is given again, or no agent could start.
  const left = (limit: number, spent: number): number => (limit > spent ? limit - spent : limit);
  const leftOf = (kind: keyof typeof budget): number | undefined => budget[kind] && left(budget[kind], used[kind]);
  return {
    ...{ loop, ratchet, feedback, feedbackModel, recheck, control, sandbox, image, platform, network, testerNetwork },
    ...(isParallelLoop(loop) && isParallelLoop(settings.loop) && { workers, route }),
    rounds: isParallelLoop(loop) ? settings.rounds : left(settings.rounds, used.rounds),
    agentTime: left(settings.agentTimeMs, used.agentMs),
    ...{ maxTrialSteps: leftOf('steps'), maxTrialTokens: leftOf('tokens'), maxTrialCost: leftOf('cost') },
    ...{ roundTime: settings.roundTimeMs ?? undefined, poll: settings.pollMs, maxWait: settings.maxWaitMs },
    ...{ cpus: resources.cpus, memory: resources.memoryMb, processes: resources.processes },
    ...{ allowHost: settings.allowHosts, testerAllowHost: settings.testerAllowHosts, mount: settings.mounts },
  };
}

function sameAgent(
  { agent, custom, agentModule }: TrialSettings,
  options: RunOptions,
): Promise<ChosenAgent> | ChosenAgent {
  return custom ? { name: agent, custom } : chooseAgent({ ...options, agent: agentModule ?? agent }, BUILT_IN.agents);
}
