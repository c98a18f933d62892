import { isDeepStrictEqual } from 'node:util';
import type { Store } from '../../store/store.js';
import { changes, nodeAt, type Tree } from '../../store/tree.js';
import type { StoredTask } from '../../tasks/stored.js';
import { slugOf, type Unit } from '../../tasks/task.js';
import { listed } from '../text.js';

export interface TaskVersion {
  task: StoredTask;
  store: Store;
}

interface TaskChanges {
  /** With any of these, the snapshots are not an attempt at the task as it is now. */
  fatal: string[];
  /** These move the scores for another reason than the tests. */
  notable: string[];
  imageChanged: boolean;
}

export async function taskChanges(before: TaskVersion, after: TaskVersion): Promise<TaskChanges> {
  const differs = (aspect: (task: StoredTask) => unknown): boolean =>
    !isDeepStrictEqual(aspect(before.task), aspect(after.task));
  const unitsDiffer = (aspect: (unit: Unit) => unknown): boolean =>
    differs(({ units }) => new Map(units.map((unit) => [unit.id, aspect(unit)])));
  const baseOf = ({ task, store }: TaskVersion): Promise<Tree> => store.trees.load(task.base);

  const paths = changedPaths(await baseOf(before), await baseOf(after));
  const [removed, added] = [unitsOnlyIn(before.task, after.task), unitsOnlyIn(after.task, before.task)];
  const imageChanged = differs(({ image, dockerfile }) => [image, dockerfile?.key]);
  const fatal = [
    differs((task) => task.format) && 'its format has changed',
    paths.length > 0 && `its base has changed (${listed(paths)})`,
    differs((task) => task.setup) && 'its `setup` has changed',
    differs((task) => task.ignore) && 'its `ignore` has changed',
    added.length > 0 && `it has new units (${listed(added)})`,
    removed.length > 0 && `it has lost units (${listed(removed)})`,
  ];
  const notable = [
    (differs((task) => task.instruction) || unitsDiffer((unit) => unit.requirement)) &&
      'its wording has changed, and the agent saw the old one',
    unitsDiffer((unit) => unit.needs.toSorted()) &&
      'its edges have changed, and the plan is scored against the new ones',
    imageChanged && 'its image has changed, and the agent worked in the old one',
    differs((task) => task.testTimeoutMs) &&
      `its tests now have ${after.task.testTimeoutMs / 1000}s, and had ${before.task.testTimeoutMs / 1000}s`,
  ];
  const found = (all: (string | false)[]): string[] => all.filter((change) => change !== false);
  return { fatal: found(fatal), notable: found(notable), imageChanged };
}

/** Modes do not count, since they differ from one clone of a task to the next. */
function changedPaths(before: Tree, after: Tree): string[] {
  const sameBytes = (path: string): boolean => {
    const [old, current] = [nodeAt(before, path), nodeAt(after, path)];
    return old?.kind === 'file' && current?.kind === 'file' && old.blob === current.blob;
  };
  return [...changes(before, after)].map(({ path }) => path).filter((path) => !sameBytes(path));
}

/** A unit with a new slug is another unit to the agent's claims and plan. */
function unitsOnlyIn(task: StoredTask, other: StoredTask): string[] {
  const slugs = new Map(other.units.map((unit) => [unit.id, slugOf(unit)]));
  return task.units.filter((unit) => slugs.get(unit.id) !== slugOf(unit)).map((unit) => unit.id);
}
