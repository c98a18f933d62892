import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import type { StoredTask } from '../../tasks/stored.js';
import type { Task } from '../../tasks/task.js';
import type { EventOf } from '../../traces/events.js';
import { counted } from '../../traces/figures.js';
import type { RunFolder } from '../../traces/run-folder.js';
import type { TrialSettings } from '../../traces/settings.js';
import type { Given } from '../options/run-options.js';
import { shortPath } from '../paths.js';
import { SandboxChooser } from '../run/choose-sandbox.js';
import { BUILT_IN, requireSameParts } from '../run/parts.js';
import { selectTasks } from '../run/select-tasks.js';
import { listed } from '../text.js';
import { withScratchTask } from './scratch-task.js';
import { taskChanges } from './task-changes.js';
import { taskFoldersOf } from './regrade-file.js';

type Warn = (text: string) => void;

/** How the trials of one task are tested again. */
interface Retest {
  task: Task;
  settings: Pick<TrialSettings, 'sandbox' | 'image' | 'platform' | 'resources'>;
  sameEnvironment: boolean;
}

interface OldTrial {
  address: string;
  header: EventOf<'started'>;
  hasCheckpoints: boolean;
}

/** A regrade that has been checked, and of which nothing is written yet. */
export interface RegradePlan {
  old: RunFolder;
  /** A trial with no retest is copied as it stands. */
  trials: (OldTrial & { retest: Retest | undefined })[];
  taskFolders: string[];
}

export async function planRegrade(old: RunFolder, paths: string[], options: Given, warn: Warn): Promise<RegradePlan> {
  await requireSameParts(old, BUILT_IN, 'No command has those, so it cannot be regraded. Run it again.');
  const trials = await endedTrials(old, warn);
  const headers = new Map(trials.filter((trial) => trial.hasCheckpoints).map(({ header }) => [header.task.id, header]));
  if (headers.size === 0)
    throw new InputError(`${shortPath(old.path)}: no trial has a checkpoint. Use \`pawl resume\`.`);
  if ([...headers.values()].some(({ implementing }) => implementing))
    throw new InputError(
      `${shortPath(old.path)}: it carried out a plan, and has no hidden tests. Use \`pawl audit\` on its branch.`,
    );
  if ([...headers.values()].some(({ fork, isolated }) => fork ?? isolated))
    throw new InputError(
      `${shortPath(old.path)}: its trials began from gold or from another run, so it cannot be regraded. Run it again.`,
    );
  const folders = new Map((await taskFoldersOf(old)).map((folder) => [basename(folder), folder]));
  const retests = new Map<string, Retest>();
  for (const task of await tasksToTest(paths.length > 0 ? paths : usualFolders(headers, folders), headers, warn)) {
    retests.set(task.id, await planRetest(old, headers.get(task.id)!, task, options, warn));
    folders.set(task.id, task.folder);
  }
  const others = [...headers.keys()].filter((id) => !retests.has(id));
  if (others.length > 0) warn(`Not named, so copied with their old verdicts: ${listed(others)}.`);
  return {
    old,
    trials: trials.map((trial) => ({
      ...trial,
      retest: trial.hasCheckpoints ? retests.get(trial.header.task.id) : undefined,
    })),
    taskFolders: [...folders.values()],
  };
}

async function endedTrials(run: RunFolder, warn: Warn): Promise<OldTrial[]> {
  const place = shortPath(run.path);
  const trials: OldTrial[] = [];
  let errors = 0;
  for (const address of run.trials()) {
    const { header, standing, procedure } = await run.trace(address).read();
    run.release(address);
    if (procedure) throw new InputError(`${place}: it holds no agent's work. Name a folder of \`pawl run\`.`);
    if (header.imported) throw new InputError(`${place}: it was imported, so it holds no snapshots to test.`);
    if (standing.stop === null)
      throw new InputError(`${place}: ${address} is unfinished. End the run first: \`pawl status\` says how.`);
    if (standing.stop === 'error') errors++;
    trials.push({ address, header, hasCheckpoints: standing.checkpoints > 0 });
  }
  if (errors > 0) warn(`${counted(errors, 'trial')} ended in an error, which a regrade does not mend.`);
  return trials;
}

function usualFolders(headers: ReadonlyMap<string, unknown>, folders: ReadonlyMap<string, string>): string[] {
  return [...headers.keys()].map((id) => {
    const folder = folders.get(id);
    if (folder && existsSync(folder)) return folder;
    throw new InputError(`the task ${id} is not where the run left it. Name its folder: pawl regrade RUN TASK.`);
  });
}

async function tasksToTest(paths: string[], headers: ReadonlyMap<string, unknown>, warn: Warn): Promise<Task[]> {
  const { tasks, unreadable } = await selectTasks(paths, {}, () => undefined);
  const broken = unreadable.find(({ id }) => headers.has(id));
  if (broken) throw new InputError(broken.error);
  const matched = tasks.filter(({ id }) => headers.has(id));
  const strangers = listed(tasks.map(({ id }) => id).filter((id) => !headers.has(id)));
  if (matched.length === 0) {
    const ids = listed([...headers.keys()]);
    throw new InputError(`the run has no snapshots of ${strangers}, only of ${ids}. A task's id is its folder's name.`);
  }
  if (strangers) warn(`The run has no snapshots of ${strangers}.`);
  return matched;
}

async function planRetest(
  old: RunFolder,
  header: EventOf<'started'>,
  written: Task,
  options: Given,
  warn: Warn,
): Promise<Retest> {
  if (BUILT_IN.formats.find(({ name }) => name === header.task.format)?.testsInPlace) {
    throw new InputError(
      `${written.id}: a Harbor task is tested in the agent's own container, which is gone. Run it again, or name only the other tasks.`,
    );
  }
  const task = { ...written, testTimeoutMs: options.testTimeout ?? written.testTimeoutMs };
  const before = { task: await old.store.blobs.getJson<StoredTask>(header.task.stored!), store: old.store };
  const { fatal, notable, imageChanged } = await withScratchTask(task, (after) => taskChanges(before, after));
  if (fatal.length > 0) {
    throw new InputError(
      `${task.folder}: ${fatal.join('; ')}. The snapshots are no attempt at this task: undo that, or run the agent again.`,
    );
  }
  for (const change of notable) warn(`${task.id}: ${change}.`);

  const was = header.settings;
  // An image and its limits mean nothing to another kind of sandbox.
  const kept = (options.sandbox ?? was.sandbox) === was.sandbox ? was : undefined;
  const { sandbox = was.sandbox, image = kept?.image, platform = kept?.platform } = options;
  const {
    cpus = kept?.resources.cpus,
    memory = kept?.resources.memoryMb,
    processes = kept?.resources.processes,
  } = options;
  const chooser = new SandboxChooser(
    { sandbox, image, platform, cpus, memory, processes },
    was.agent,
    BUILT_IN.sandboxes,
    warn,
  );
  const settings = {
    sandbox: await chooser.choose(task),
    image,
    platform,
    resources: { cpus, memoryMb: memory, processes },
  };
  const moved = (['sandbox', 'image', 'platform'] as const).some((key) => settings[key] !== was[key]);
  return { task, settings, sameEnvironment: !moved && !imageChanged };
}
