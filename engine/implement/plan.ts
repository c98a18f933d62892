import { existsSync, realpathSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { dryRun, type DryRun } from '../../procedures/audit/dry-run.js';
import { planTests } from '../../procedures/history/plan.js';
import { Branch, excludesIn, identityIn } from '../../procedures/implement/branch.js';
import { matchCommits, subjectOf } from '../../procedures/implement/commit-message.js';
import type { Implementing } from '../../procedures/implement/events.js';
import { planFormat, TASK_PREFIX } from '../../procedures/implement/index.js';
import { TOOL_OUTPUT } from '../../procedures/implement/project-files.js';
import { instructionFor } from '../../procedures/implement/prompt.js';
import { unitsOf, workItemsOf } from '../../procedures/implement/units.js';
import { isWithin } from '../../store/paths.js';
import { Repository } from '../../tasks/history/repository.js';
import { loadWorkPlan } from '../../tasks/plans/load-work-plan.js';
import type { Task } from '../../tasks/task.js';
import { ACCEPT_FILE, readGateOptions, SETTINGS_FILE, type GateOptions } from '../audit/settings.js';
import { readFlags, withDefaults, type Flags, type RunOptions } from '../options/run-options.js';
import { counted, listed, shortHash } from '../text.js';

const AGENT_TIME_FOR_AN_ITEM_MS = 60 * 60_000;

export type ImplementFlags = Record<string, unknown> & {
  repo?: string;
  branch: string;
  requireTests?: boolean;
  markdown?: string;
  dryRun?: boolean;
};

/** A plan and a repository that have been checked, and of which nothing is written yet. */
export interface ImplementPlan {
  repository: Repository;
  implementing: Implementing;
  /** It has no base yet. */
  task: Task;
  recognised: DryRun;
  gate: GateOptions;
  options: RunOptions;
}

export async function planImplementation(
  path: string,
  flags: ImplementFlags,
  warn: (text: string) => void,
): Promise<ImplementPlan> {
  const plan = await loadWorkPlan(path);
  for (const line of [plan.reading, ...plan.warnings].filter(Boolean)) warn(line);
  const work = workItemsOf(plan, path);
  if (work.size === 0) throw new InputError(`${path}: it has no items. See how it is read with \`pawl graph\`.`);
  const repository = await Repository.open(flags.repo ?? '.', { mayBeShallow: true });
  const { start, isNew, commits } = await new Branch(repository, flags.branch).inspect();
  const markdown = flags.markdown === undefined ? null : resolve(flags.markdown);
  if (markdown && !existsSync(dirname(markdown)))
    throw new InputError(`--markdown: there is no folder ${dirname(markdown)}. Make it first.`);
  // The guard's settings must not take the agent out of its sandbox.
  const gate = await readGateOptions(repository.path, flags, { onRefused: warn });

  const earlier = matchCommits([...work.keys()], commits);
  const units = unitsOf(work, (item) => !item.isDone && !earlier.has(item));
  const retitled = [...earlier]
    .filter(([{ title }, { subject }]) => subjectOf(title) !== subject)
    .map(([{ id }]) => id);
  const renumbered = [...earlier]
    .filter(([item, { id }]) => item.id !== id && item.id !== item.title)
    .map(([item, { id }]) => `${item.id} (was ${id})`);
  if (renumbered.length > 0)
    warn(
      `Merged under another id, and not done again: ${listed(renumbered, 20)}. To have one done, give it a new title.`,
    );
  const uncommitted = await repository.uncommittedFiles();
  if (!isNew) warn(`Carrying on ${flags.branch}, which has ${counted(earlier.size, 'item')} of this plan already.`);
  if (retitled.length > 0)
    warn(`Merged under another title, and not done again: ${listed(retitled)}. To have one done, give it a new id.`);
  if (uncommitted > 0)
    warn(
      `${repository.path} has uncommitted changes in ${counted(uncommitted, 'file')}. The agents start from ${shortHash(start)}, without them.`,
    );

  const recognised = await dryRun(repository, start, gate);
  if (recognised.suites.length === 0)
    throw new InputError(
      `${repository.path}: no test command was recognised, so nothing would guard the work. Name one with --test.`,
    );
  const { task: blank, settings: tests } = planTests(repository.path, gate);
  const inRepository = [realpathSync(path), ...gate.filesRead].filter((file) => isWithin(file, repository.path));
  const implementing: Implementing = {
    ...{ tests, plan: resolve(path), branch: flags.branch, start, markdown, ...(await identityIn(repository)) },
    ...{ accepted: gate.accepted, failOn: gate.failOn, requiresTests: flags.requireTests ?? false },
    excludes: await excludesIn(repository),
    unchangeable: [
      ...new Set([ACCEPT_FILE, SETTINGS_FILE, ...inRepository.map((file) => relative(repository.path, file))]),
    ],
    items: [...units].map(([{ id, verify }, unit]) => ({ unit: unit.id, id, verify })),
    skipped: [...work.keys()]
      .filter((item) => !units.has(item))
      .map((item) => {
        const { commit = null, verifiedBy = null } = earlier.get(item) ?? {};
        return { id: item.id, title: item.title, commit, verifiedBy };
      }),
  };
  const task: Task = {
    ...blank,
    id: TASK_PREFIX + flags.branch.replace(/[^\w.-]+/g, '-').slice(0, 100),
    format: planFormat.name,
    instruction: instructionFor(plan.context),
    setup: recognised.setup,
    ignore: TOOL_OUTPUT,
    agentTimeMs: Math.max(2, units.size) * AGENT_TIME_FOR_AN_ITEM_MS,
    units: [...units.values()],
  };
  const { sandbox, image, platform, cpus, memory, processes, mount, env, recheck } = gate;
  const shared = { sandbox, image, platform, cpus, memory, processes, mount, env, recheck };
  const options = withDefaults({
    ...readFlags(flags as Flags),
    ...shared,
    loop: 'dynamic',
    route: 'dag',
    control: false,
    concurrency: 1,
  });
  return {
    repository,
    implementing,
    task,
    recognised,
    gate,
    options: { ...options, dryRun: flags.dryRun, unlocked: true },
  };
}
