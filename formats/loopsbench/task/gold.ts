import { readdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { TaskFolder } from '../../../tasks/task-folder.js';
import { slugOf, type Container } from '../../../tasks/task.js';
import type { Requirement } from './requirements.js';
import { WORKSPACE } from './spec.js';
import { assetOf } from './containers.js';
import { aliasesOf, type LinkedUnits } from './units.js';

export const PATCHES = 'gold_patches';

/** The real path of each unit's patch. A task with only the whole patch gives that to its last unit. */
export async function findGold(
  task: TaskFolder,
  { units, lastUnit }: LinkedUnits,
  requirements: Requirement[],
): Promise<Map<string, string>> {
  const files = await patchFiles(task);
  const mapped = new Map(requirements.map(({ slug, patch }) => [slug, patch]));
  const gold = new Map<string, string>();
  for (const unit of units) {
    const aliases = aliasesOf(unit);
    const names = [unit.requirement !== null && mapped.get(slugOf(unit)), ...aliases.map((id) => `${id}.diff`)];
    const name = names.map((name) => (name ? name.toLowerCase() : '')).find((name) => files.has(name));
    if (name) gold.set(unit.id, files.get(name)!);
    // Two requirements may share a patch, which applies only once.
    if (name) files.delete(name);
  }
  const whole = gold.size === 0 ? await task.find('file', 'gold-patch.diff') : null;
  return whole ? gold.set(lastUnit, await realpath(whole)) : gold;
}

/** Real paths, by lower-case name. */
async function patchFiles(task: TaskFolder): Promise<Map<string, string>> {
  const folder = await task.subfolder(PATCHES);
  const files = new Map<string, string>();
  if (!folder) return files;
  const real = await realpath(folder.path);
  for (const entry of await readdir(real, { withFileTypes: true })) {
    if (entry.isDirectory()) continue;
    const path = entry.isFile() ? join(real, entry.name) : await realpath(await folder.checkedPath('file', entry.name));
    files.set(entry.name.toLowerCase(), path);
  }
  return files;
}

/** solution.sh, with the files that LoopsBench's oracle gives it. */
export async function readSolution(task: TaskFolder): Promise<Container['solution']> {
  const [script] = task.named('solution.sh');
  if (!script) return null;
  const assets = [];
  for (const entry of await readdir(task.path, { withFileTypes: true })) {
    const isFile = entry.isFile() || (entry.isSymbolicLink() && /\.(sh|diff|json|ya?ml)$/i.test(entry.name));
    if (isFile) assets.push(await assetOf(task, await task.checkedPath('file', entry.name), `/task/${entry.name}`));
  }
  const run = `bash /task/${script}`;
  const patches = await task.find('folder', PATCHES);
  if (!patches) return { command: run, assets };
  // A copy, since a mount would leave its folder in the workspace.
  const copy = `${WORKSPACE}/${PATCHES}`;
  return {
    command: `cp -R /task/${PATCHES} ${WORKSPACE}/; ${run}; rm -rf ${copy}`,
    assets: [...assets, await assetOf(task, patches, `/task/${PATCHES}`)],
  };
}
