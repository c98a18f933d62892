import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { shapeOf } from '../../procedures/carve/carving.js';
import { readText } from '../../tasks/text-file.js';
import { quote, suggest } from '../../tasks/wording.js';
import { inPackage } from '../paths.js';
import { readRecipe, type TaskRecipe } from './recipe.js';

/** A folder of recipes, one for each task. */
export interface TaskSet {
  name: string;
  description: string;
  /** By the task's id. */
  recipes: Map<string, TaskRecipe>;
}

interface TaskSummary extends Pick<TaskRecipe, 'source' | 'domain' | 'licence'> {
  id: string;
  units: number;
  layers: number;
  width: number;
}

export interface SetSummary extends Pick<TaskSet, 'name' | 'description'> {
  units: number;
  tasks: TaskSummary[];
}

/** The sets that ship with Pawl. */
export async function readSets(folder = inPackage('sets')): Promise<TaskSet[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  return Promise.all(names.sort().map((name) => readSet(join(folder, name))));
}

export function chooseSet(sets: readonly TaskSet[], wanted: string): TaskSet {
  const set = sets.find(({ name }) => name === wanted.toLowerCase());
  if (set) return set;
  const names = sets.map(({ name }) => name);
  throw new InputError(`there is no set ${quote(wanted)}. ${suggest(wanted, names, '`pawl get` lists the sets.')}`);
}

export function summariseSet({ name, description, recipes }: TaskSet): SetSummary {
  const tasks = [...recipes].map(([id, { source, domain, licence, units }]): TaskSummary => ({
    id,
    source,
    domain,
    licence,
    units: units.length,
    ...shapeOf(units),
  }));
  return { name, description, units: tasks.reduce((sum, { units }) => sum + units, 0), tasks };
}

async function readSet(folder: string): Promise<TaskSet> {
  const recipes = new Map<string, TaskRecipe>();
  for (const file of (await readdir(folder)).filter((name) => name.endsWith('.json')).sort())
    recipes.set(basename(file, '.json'), await readRecipe(join(folder, file)));
  return { name: basename(folder), description: (await readText(join(folder, 'description.txt'))).trim(), recipes };
}
