import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Deps } from '../activities/deps.js';
import { requirementsOf } from '../agents/workspace-contract.js';
import { InputError } from '../dags/input-error.js';
import { isWithin } from '../sandbox/toolchains.js';
import { hasCode } from '../store/disk.js';
import { findTaskFolders, loadTask } from '../tasks/load.js';
import { storeTask } from '../tasks/stored.js';
import type { Task } from '../tasks/task.js';
import { FORMAT } from '../traces/events.js';
import { RunFolder, trialAddress } from '../traces/run-folder.js';
import type { TrialSettings } from '../traces/settings.js';
import { chooseAgent } from './choose-agent.js';
import { SandboxChooser } from './choose-sandbox.js';
import { writeRunFile } from './run-file.js';
import type { RunOptions } from './run-options.js';
import { sharedSettings, typedVariables } from './trial-settings.js';

const DEFAULT_AGENT_TIME_MS = 2 * 60 * 60 * 1000;

export type Parts = Pick<Deps, 'agents' | 'sandboxes'>;

/** Checks all the input, and only then makes the run folder, with the first event of every trial's trace. */
export async function createRun(
  paths: string[],
  options: RunOptions,
  { agents, sandboxes }: Parts,
  warn: (text: string) => void,
): Promise<RunFolder> {
  const tasks: Task[] = [];
  for (const folder of await findTaskFolders(paths)) tasks.push(await loadTask(folder));
  const agent = await chooseAgent(options, agents);
  const shared = await sharedSettings(options, agent);
  const chooser = new SandboxChooser(options, agent.name, sandboxes, warn);
  const settings = new Map<Task, TrialSettings>();
  for (const task of tasks) {
    const agentTimeMs = options.agentTime ?? task.agentTimeMs ?? DEFAULT_AGENT_TIME_MS;
    settings.set(task, { ...shared, agentTimeMs, sandbox: await chooser.choose(task) });
    for (const warning of mountWarnings(task, shared.mounts)) warn(warning);
  }

  const run = new RunFolder(claimFolder(options.out, agent.name, tasks));
  for (const task of tasks) await createTrials(run, task, options.attempts, settings.get(task)!);
  writeRunFile(run, {
    format: FORMAT,
    concurrency: options.concurrency,
    failUnder: options.failUnder ?? null,
    taskFolders: tasks.map((task) => task.folder),
    maxRunCost: options.maxRunCost ?? null,
    env: typedVariables(options, agent),
  });
  return run;
}

async function createTrials(run: RunFolder, source: Task, attempts: number, settings: TrialSettings): Promise<void> {
  const stored = await storeTask(source, run.store);
  const { id, format, digest, category, tags } = stored;
  const units = stored.units.map(({ id, slug, title, needs, tested }) => ({ id, slug, title, needs, tested }));
  const task = { id, format, stored: await run.store.blobs.putJson(stored), digest, category, tags, units };
  for (let attempt = 1; attempt <= attempts; attempt++) {
    const trial = trialAddress(id, attempt);
    await run
      .trace(trial)
      .append(0, [
        { type: 'started', format: FORMAT, task, attempt, settings, unclaimed: requirementsOf(stored).length },
      ]);
    run.release(trial);
  }
}

/** Whoever makes `trials/` owns the folder, so two runs at once never share one. */
function claimFolder(out: string | undefined, agent: string, tasks: Task[]): string {
  const time = new Date().toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '');
  const first = resolve(out ?? join('runs', `${time}-${agent.replace(/[^\w.-]+/g, '-')}`));
  const around = tasks
    .flatMap(({ base, hidden }) => [base, hidden])
    .find((folder) => folder && isWithin(first, folder));
  if (around) throw new InputError(`${first}: it lies in ${around}, which is part of a task. Choose another --out.`);

  for (let copy = 1; ; copy++) {
    const folder = copy === 1 ? first : `${first}-${copy}`;
    try {
      mkdirSync(folder, { recursive: true });
      mkdirSync(join(folder, 'trials'));
      return folder;
    } catch (error) {
      if (!hasCode(error, 'EEXIST') || !existsSync(join(folder, 'trials'))) {
        throw new InputError(
          `${folder}: a run cannot be written there (${(error as Error).message}). Choose another --out.`,
        );
      }
      if (out)
        throw new InputError(
          `${out}: it already holds a run. Choose another --out, or finish that run with \`pawl resume\`.`,
        );
    }
  }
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
