import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import type { Task } from '../../tasks/task.js';
import type { RunFolder } from '../../traces/run-folder.js';
import type { RunOptions } from '../options/run-options.js';
import { shortPath } from '../paths.js';
import { withScratchTask } from '../regrade/scratch-task.js';
import { taskFoldersOf } from '../regrade/regrade-file.js';
import { selectTasks, type Selection } from '../run/select-tasks.js';
import { listed } from '../text.js';
import { recordedTrials, type Recording } from './recorded-run.js';
import { runFolders } from '../folders/run-folders.js';
import { FORMATS } from '../formats.js';

/** The named tasks, or else the recorded run's own, each with what is to be replayed of it. */
export async function selectReplay(
  path: string,
  named: string[],
  options: Pick<RunOptions, 'include' | 'exclude'>,
  warn: (text: string) => void,
): Promise<Selection> {
  const run = await runFolders.open(path);
  const place = `--replay ${shortPath(run.path)}`;
  const trials = await recordedTrials(run);
  const selection = await selectTasks(named.length > 0 ? named : await usualFolders(run, place), options, warn);
  if (selection.unreadable[0]) throw new InputError(selection.unreadable[0].error);

  for (const task of selection.tasks) {
    const fault = await faultOf(task, trials, run);
    if (fault) throw new InputError(`${place}: ${fault}`);
  }
  const recordedWith = selection.tasks.map(({ id }) => trials.get(id)![0]!.header.settings);
  if (recordedWith.every(({ feedback, ratchet }) => feedback.length === 0 && !ratchet))
    warn(`${place}: it was run without --feedback, so the agent gets its code and no feedback.`);
  return { ...selection, recording: { run, trials } };
}

async function usualFolders(run: RunFolder, place: string): Promise<string[]> {
  const folders = await taskFoldersOf(run);
  const gone = folders.filter((folder) => !existsSync(folder)).map((folder) => basename(folder));
  if (folders.length > 0 && gone.length === 0) return folders;
  const fault =
    gone.length > 0 ? `${listed(gone)} is not where the run left it` : 'it does not say where its tasks are';
  throw new InputError(`${place}: ${fault}. Name the tasks: pawl run TASK… --replay RUN.`);
}

async function faultOf(task: Task, trials: Recording['trials'], run: RunFolder): Promise<string | null> {
  const { id } = task;
  const leaveOut = `leave it out with --exclude ${id}`;
  if (FORMATS.find(({ name }) => name === task.format)?.testsInPlace)
    return `${id} is a Harbor task, whose rounds are its own steps. Run it live, or ${leaveOut}.`;
  const recorded = trials.get(id);
  if (!recorded) return `it has no trial of ${id}, only of ${listed([...trials.keys()])}. Record one, or ${leaveOut}.`;
  if (recorded.length === 0) return `it has no scored trial of ${id}. Finish it with \`pawl resume\`, or ${leaveOut}.`;
  const digest = await withScratchTask(task, (version) => version.task.digest);
  if (digest !== recorded[0]!.header.task.digest)
    return `it was recorded on another version of ${task.folder}, so its verdicts and feedback do not hold. Restore that version, or record the run again.`;
  try {
    for (const { tree } of recorded.flatMap(({ turns }) => turns)) await run.store.trees.load(tree);
    return null;
  } catch (error) {
    return `its snapshots of ${id} cannot be read (${(error as Error).message}). Restore its blobs/ folder.`;
  }
}
