import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { filesAt, packageCache } from '../../procedures/carve/plan.js';
import { openProject } from '../../procedures/carve/project.js';
import { writeCarvedTask } from '../../procedures/carve/write-task.js';
import { FolderStorage } from '../../store/storage.js';
import { Store } from '../../store/store.js';
import { withTemporaryFolder } from '../../store/temporary-folder.js';
import { blankTask } from '../../tasks/blank-task.js';
import { requireFree, writeWhole } from '../../tasks/out-folder.js';
import { fetchPackage, type FetchedPackage } from '../../tasks/packages/index.js';
import { parsePackageName } from '../../tasks/packages/name.js';
import { storeTask } from '../../tasks/stored.js';
import { counted } from '../../traces/figures.js';
import { listed } from '../../traces/printable.js';
import type { TaskRecipe } from './recipe.js';
import type { TaskSet } from './sets.js';

const DOWNLOADS_AT_ONCE = 4;

/**
 * Writes a set's tasks into `out`, and runs none of the packages' code. It writes all of them or none, since a score on
 * a part of a set could be taken for a score on the whole.
 */
export async function buildSet({ recipes }: TaskSet, out: string, onProgress: (line: string) => void): Promise<void> {
  requireFree(out);
  onProgress(`Getting ${counted(recipes.size, 'package')}`);
  const limit = pLimit(DOWNLOADS_AT_ONCE);
  const tasks = await limit
    .map(recipes, async ([id, recipe]) => ({ id, recipe, archive: await archiveOf(recipe) }))
    .finally(() => limit.clearQueue());
  await writeWhole(out, async (folder) => {
    for (const [at, { id, recipe, archive }] of tasks.entries()) {
      onProgress(`${at + 1}/${tasks.length}  ${id}`);
      await buildTask(recipe, archive, join(folder, id));
    }
  });
}

function archiveOf({ source, sha256 }: TaskRecipe): Promise<FetchedPackage> {
  return fetchPackage(parsePackageName(source)!, packageCache(), sha256);
}

async function buildTask(recipe: TaskRecipe, archive: FetchedPackage, folder: string): Promise<void> {
  await withTemporaryFolder('pawl-get-', async (scratch) => {
    const store = new Store(new FolderStorage(join(scratch, 'store')));
    const source = join(scratch, 'source');
    await mkdir(source);
    await archive.unpackInto(source);
    const { base } = await storeTask({ ...blankTask(source, 'source'), ...filesAt(source) }, store);
    const project = await openProject(await store.trees.load(base), store.blobs, recipe);

    // A function that was not cut out would stay in the base, and give its unit away.
    const found = new Set(project.cut.pieces.map(({ id }) => id));
    const named = recipe.units.flatMap(({ functions, helpers }) => [...functions, ...helpers]);
    const missing = named.filter((id) => !found.has(id));
    if (missing.length > 0)
      throw new Error(`${recipe.source}: its recipe names functions that it does not have: ${listed(missing)}.`);

    await mkdir(folder);
    await writeCarvedTask(folder, project, recipe, store);
  });
}
