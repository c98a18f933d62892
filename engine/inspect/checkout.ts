import { mkdir, readdir, realpath } from 'node:fs/promises';
import { InputError } from '../../dags/input-error.js';
import { Directory } from '../../store/directory.js';
import { quote } from '../../tasks/wording.js';
import { FORMAT } from '../../traces/events.js';
import type { Checkpoint } from '../../traces/state/line.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { findTrial } from '../folders/find-trial.js';

/** As the user typed them. */
type CheckoutOrder = Record<'task' | 'attempt' | 'checkpoint' | 'folder', string>;

interface Checkout {
  format: typeof FORMAT;
  task: string;
  attempt: number;
  checkpoint: number;
  round: number;
  folder: string;
}

export async function checkOut(run: RunFolder, order: CheckoutOrder): Promise<Checkout> {
  const record = await run.trace(findTrial(run, order.task, order.attempt)).read();
  const { number, round, tree } = findCheckpoint(record, order);
  const files = await run.store.trees.load(tree);
  const folder = await emptyFolder(order.folder);
  await new Directory(folder, run.store.blobs).restore(files);
  return { format: FORMAT, task: order.task, attempt: record.header.attempt, checkpoint: number, round, folder };
}

export function findCheckpoint(
  { header, checkpoints }: TrialRecord,
  { task, checkpoint }: Pick<CheckoutOrder, 'task' | 'checkpoint'>,
): Checkpoint {
  if (header.imported) throw new InputError(`${task} was imported, so the run holds none of its files.`);
  const found = /^\d+$/.test(checkpoint) && checkpoints[Number(checkpoint)];
  if (found) return found;
  const choice = checkpoints.length === 0 ? 'It has none.' : `Choose from 0 to ${checkpoints.length - 1}.`;
  throw new InputError(`${task} has no checkpoint ${quote(checkpoint)}. ${choice}`);
}

/** Restoring a tree deletes all that is not in it, and would replace a link to a folder rather than follow it. */
async function emptyFolder(path: string): Promise<string> {
  try {
    await mkdir(path, { recursive: true });
    if ((await readdir(path)).length === 0) return await realpath(path);
  } catch (error) {
    throw new InputError(`${path}: it cannot be written (${(error as Error).message}). Name a new or empty folder.`);
  }
  throw new InputError(`${path}: it holds files, which Pawl never writes over. Name a new or empty folder.`);
}
