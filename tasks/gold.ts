import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../dags/input-error.js';
import { foldName } from './names.js';
import { nearest } from './nearest.js';
import type { TaskFolder } from './task-folder.js';
import type { Unit } from './task.js';
import { quote } from './wording.js';

/** The real path of each `<unit>.diff` in the folder. Files that are not patches, such as notes, are passed over. */
export async function findGoldPatches(folder: TaskFolder, units: Unit[]): Promise<Map<string, string>> {
  const ids = new Map(units.map(({ id }) => [foldName(`${id}.diff`), id]));
  const patches = new Map<string, string>();
  for (const name of folder.names) {
    const path = join(folder.path, name);
    const id = ids.get(foldName(name));
    if (id) {
      if (patches.has(id)) throw new InputError(`${path}: a second gold patch for unit ${quote(id)}. Remove one.`);
      patches.set(id, await realpath(await folder.checkedPath('file', name)));
    } else if (/^[^.].*\.(diff|patch)$/i.test(name)) {
      const stem = name.slice(0, name.lastIndexOf('.'));
      const meant = nearest(stem, ids.values());
      const fix = meant ? `Did you mean ${quote(`${meant}.diff`)}?` : 'Rename or remove it.';
      throw new InputError(`${path}: a gold patch must be named <unit>.diff, and this one fits no unit. ${fix}`);
    }
  }
  return patches;
}
