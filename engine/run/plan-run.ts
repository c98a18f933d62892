import { realpathSync } from 'node:fs';
import { feedbackWarnings } from '../../activities/feedback/warnings.js';
import { InputError } from '../../dags/input-error.js';
import type { Provider } from '../../sandbox/gateway/types.js';
import type { Lock } from '../../tasks/lock.js';
import { isWithin } from '../../store/paths.js';
import type { Task } from '../../tasks/task.js';
import type { TrialSettings } from '../../traces/settings.js';
import type { OwnPart } from '../folders/run-file.js';
import { DEFAULTS, type RunOptions } from '../options/run-options.js';
import { recordedSettings } from '../replay/headers.js';
import { builtInName, chooseAgent } from './choose-agent.js';
import { SandboxChooser } from './choose-sandbox.js';
import { downloadWarnings } from './download-warnings.js';
import { checkIsolable } from './isolated.js';
import { Locks } from './locks.js';
import { checkFeedbackFits, checkJudgeModel } from './loop-settings.js';
import { formatOf, ownParts, requireSameParts, type Parts } from './parts.js';
import { selectTasks, type Selection } from './select-tasks.js';
import { stagedSettings } from './stages.js';
import { sharedSettings, typedVariables } from './trial-settings.js';

const DEFAULT_AGENT_TIME_MS = 2 * 60 * 60 * 1000;

/** A run that has been checked, and of which nothing is written yet. */
export interface RunPlan {
  options: RunOptions;
  tasks: Map<Task, TrialSettings>;
  /** Whose key the agent needs, if that is known. */
  provider: Provider | undefined;
  unreadable: Selection['unreadable'];
  recording?: Selection['recording'];
  locks: Map<Task, Lock | null>;
  /** Each `--env` as it was typed. */
  env: string[];
  ownParts: OwnPart[];
  /** The folder that holds the run if no `--out` names one, in place of runs/. */
  home?: string;
}

/** The tasks of a run: those at these paths, else those that its options name, else those of the run that it replays. */
export async function selectForRun(
  paths: string[],
  options: RunOptions,
  warn: (text: string) => void,
): Promise<Selection> {
  const named = paths.length > 0 ? paths : (options.tasks ?? []);
  if (options.replay === undefined) return selectTasks(named, options, warn);
  return (await import('../replay/plan.js')).selectReplay(options.replay, named, options, warn);
}

export async function planRun(
  { tasks, unreadable, recording }: Selection,
  options: RunOptions,
  parts: Parts,
  warn: (text: string) => void,
): Promise<RunPlan> {
  if (recording)
    await requireSameParts(recording.run, parts, "Replay it with the library's run(), and the same readers.", 'reader');
  const agent = await chooseAgent(options, parts.agents);
  const shared = await sharedSettings(options, agent);
  if (options.judgeModel !== undefined && !tasks.some((task) => formatOf(task, parts).isJudged))
    throw new InputError('--judge-model: only a PRD task has a judge. Leave it out.');
  if (options.passReward && !tasks.some((task) => 'rewards' in formatOf(task, parts)))
    throw new InputError('--pass-reward: only a Harbor task has rewards. Leave it out.');
  if (options.isolated) checkIsolable(tasks, parts, options);
  await checkJudgeModel(options, shared.prices);
  const chooser = new SandboxChooser(options, builtInName(agent), parts.sandboxes, warn);
  const plan: RunPlan = {
    options,
    tasks: new Map(),
    provider: agent.provider,
    unreadable,
    recording,
    locks: new Map(),
    env: typedVariables(options, agent),
    ownParts: ownParts(parts),
  };
  const scaled = (ms: number): number => Math.ceil(ms * (options.timeoutMultiplier ?? 1));
  for (const written of tasks) {
    const task = { ...written, testTimeoutMs: options.testTimeout ?? scaled(written.testTimeoutMs) };
    const agentTimeMs = options.agentTime ?? scaled(task.agentTimeMs ?? DEFAULT_AGENT_TIME_MS);
    const own = await formatOf(task, parts).settings?.(task, {
      agent: builtInName(agent),
      options,
      defaults: DEFAULTS,
      warn,
    });
    checkFeedbackFits(task, shared);
    for (const warning of feedbackWarnings(task, shared)) warn(warning);
    plan.tasks.set(task, {
      ...shared,
      ...(!options.isolated && stagedSettings(task, options, warn)),
      ...own,
      ...(recording && recordedSettings(recording, task.id)),
      image: options.image ?? own?.image,
      agentTimeMs,
      sandbox: await chooser.choose(task),
    });
    plan.locks.set(task, options.unlocked ? null : await Locks.read(task));
    for (const warning of mountWarnings(task, shared.mounts)) warn(warning);
  }
  for (const warning of downloadWarnings(plan.tasks)) warn(warning);
  return plan;
}

function mountWarnings(task: Task, mounts: string[]): string[] {
  const folder = realpathSync(task.folder);
  return mounts.flatMap((mount) => {
    const real = realpathSync(mount);
    if (isWithin(real, folder)) return [`--mount ${mount} shows the agent files of the task ${task.id}.`];
    return isWithin(folder, real)
      ? [`--mount ${mount} holds the task ${task.id}, whose folder stays hidden from the agent.`]
      : [];
  });
}
