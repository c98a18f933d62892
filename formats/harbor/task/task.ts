import { join } from 'node:path';
import { whyUnsafe } from '../../../tasks/names.js';
import type { TaskFolder } from '../../../tasks/task-folder.js';
import type { TaskAsRead, Unit } from '../../../tasks/task.js';
import { readText } from '../../../tasks/text-file.js';
import { parseConfig, type Config } from './config.js';
import { readEnvironment } from './environment.js';
import { TaskFiles } from './files.js';
import { networkOf } from './network.js';
import type { StepToml } from './schema.js';
import type { Startup, Step } from './spec.js';
import { readVerifier } from './verifier.js';

/** Harbor would let the agent run for ever. */
const DEFAULT_STEP_MS = 2 * 60 * 60 * 1000;

/** Reads a task in Harbor's format, whose task.toml is at `path`. */
export async function readHarborTask(folder: TaskFolder, path: string): Promise<TaskAsRead> {
  const config = parseConfig(await readText(path), path);
  const files = await TaskFiles.open(folder);
  const { startup, ...environment } = await readEnvironment(files, config);
  const [units, steps]: [Unit[], Step[]] = [[], []];
  for (const [step, stepFolder] of stepsOf(config)) {
    units.push(unitOf(step.name, await files.instruction(stepFolder), units));
    steps.push(await readStep(files, config, startup, step, stepFolder));
  }
  const countsLastStep = config.multi_step_reward_strategy === 'final' && steps.length > 1;
  return {
    ...environment,
    harbor: { startup, solutionEnv: config.solution.env, steps, ...(countsLastStep && { countsLastStep }) },
    instruction: units[0]!.requirement!,
    category: config.metadata.category ?? null,
    tags: [...new Set([...config.metadata.tags, ...(config.task?.keywords ?? [])])],
    setup: null,
    build: null,
    suite: null,
    results: 'auto',
    reports: [],
    testTimeoutMs: Math.max(...steps.map(({ verifier }) => verifier.timeoutMs)),
    agentTimeMs: steps.reduce((sum, { agent }) => sum + agent.timeoutMs, 0),
    protect: [],
    ignore: [],
    units,
    base: null,
    hidden: null,
    gold: new Map(),
    warnings: [...config.warnings, ...strategyWarnings(config)],
  };
}

/** Each with its folder. A task without `[[steps]]` is its own one step. */
function stepsOf({ steps, agent, verifier }: Config): [StepToml, string][] {
  if (steps.length > 0) return steps.map((step) => [step, join('steps', step.name)]);
  return [[{ name: 'task', agent, verifier, min_reward: {}, artifacts: [] }, '']];
}

function unitOf(name: string, requirement: string, earlier: Unit[]): Unit {
  // No step's name has a colon in Harbor, so this id is free.
  const naming = whyUnsafe(name) ? { id: `step:${earlier.length + 1}`, title: name } : { id: name };
  const needs = earlier.slice(-1).map(({ id }) => id);
  return { ...naming, requirement, needs, scope: [], tested: true, test: '/tests/test.sh', match: [] };
}

async function readStep(
  files: TaskFiles,
  config: Config,
  startup: Startup,
  step: StepToml,
  folder: string,
): Promise<Step> {
  const { user, timeout_sec: timeoutMs } = { ...config.agent, ...step.agent };
  const solution = (await files.folder(join(folder, 'solution'))) ?? (await files.folder('solution'));
  return {
    files: folder ? await files.folder(join(folder, 'workdir')) : null,
    healthCheck: step.healthcheck ?? null,
    agent: {
      user: user ?? null,
      ...networkOf([step.agent, config.agent], startup),
      timeoutMs: timeoutMs ?? DEFAULT_STEP_MS,
    },
    verifier: await readVerifier(files, config, startup, step, folder),
    solution: solution && (await files.file(join(solution, 'solve.sh'))) ? solution : null,
    minRewards: step.min_reward,
  };
}

function strategyWarnings({ path, steps, multi_step_reward_strategy: strategy }: Config): string[] {
  if (strategy !== 'final' || steps.length < 2) return [];
  return [`${path}: multi_step_reward_strategy: Harbor counts the last step alone, but Pawl needs every step to pass.`];
}
