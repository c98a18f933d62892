import { mkdir, realpath, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { ProcedurePlan } from '../../activities/procedure.js';
import { InputError } from '../../dags/input-error.js';
import { cached, cacheFolder } from '../../sandbox/cache.js';
import { isWithin } from '../../store/paths.js';
import { blankTask } from '../../tasks/blank-task.js';
import { explainFileError } from '../../tasks/file-error.js';
import { requireFree } from '../../tasks/out-folder.js';
import { fetchPackage } from '../../tasks/packages/index.js';
import { parsePackageName, showPackage } from '../../tasks/packages/name.js';
import { storeTask } from '../../tasks/stored.js';
import type { Task } from '../../tasks/task.js';
import { planTests, type TestOptions } from '../history/plan.js';

export interface CarveOptions extends TestOptions {
  /** A folder, `pypi:NAME==VERSION` or `npm:NAME@VERSION`. */
  source: string;
  /** The task's folder, which must be new or empty. */
  out: string;
  skeleton?: string;
  only?: string[];
  units?: number;
  model?: string;
}

/** What a developer's own install left in the folder. */
const INSTALLED = [
  '/node_modules/',
  '__pycache__/',
  '.venv/',
  '/venv/',
  '.tox/',
  '.nox/',
  '.*_cache/',
  '.env',
  '.DS_Store',
];

export async function planCarving(options: CarveOptions): Promise<ProcedurePlan> {
  const { only = [], units = null, model = null } = options;
  const out = resolve(options.out);
  requireFree(out);
  const { folder, source, sha256 } = await findSource(options.source);
  const skeleton = options.skeleton === undefined ? null : await folderAt(options.skeleton);
  if (skeleton && (isWithin(skeleton, folder) || isWithin(folder, skeleton)))
    throw new InputError(`--skeleton ${options.skeleton}: it and the solution must be separate folders.`);
  const { task, settings } = planTests(folder, options);
  const hasTimeLimit = options.testTimeout !== undefined;
  return {
    task: { ...task, ...filesAt(folder) },
    lanes: settings.lanes,
    isScratch: true,
    mustIsolate: sha256 !== undefined,
    async header(store) {
      const stored = skeleton && (await storeTask({ ...blankTask(skeleton, 'skeleton'), ...filesAt(skeleton) }, store));
      return {
        carve: {
          ...settings,
          source,
          sha256,
          out,
          skeleton: stored ? stored.base : null,
          only,
          units,
          model,
          hasTimeLimit,
        },
      };
    },
  };
}

/** Has a task store a project's folder as its base. */
export function filesAt(folder: string): Pick<Task, 'base' | 'leftOut'> {
  return { base: folder, leftOut: { everywhere: INSTALLED, ofBase: [] } };
}

/** Where registries' archives are kept, by their checksums. */
export function packageCache(): string {
  return join(cacheFolder(), 'packages');
}

async function findSource(typed: string): Promise<{ folder: string; source: string; sha256?: string }> {
  const wanted = parsePackageName(typed);
  if (!wanted) {
    const folder = await folderAt(typed);
    return { folder, source: basename(folder) };
  }
  const fetched = await fetchPackage(wanted, packageCache());
  const name = basename(wanted.name);
  const home = await cached(join('sources', `${name}-${fetched.sha256}`), async (draft) => {
    await mkdir(join(draft, name));
    await fetched.unpackInto(join(draft, name));
  });
  return { folder: await realpath(join(home, name)), source: showPackage(wanted), sha256: fetched.sha256 };
}

async function folderAt(path: string): Promise<string> {
  if ((await stat(path).catch(explainFileError(path))).isDirectory()) return realpath(path);
  throw new InputError(`${path}: not a folder. Unpack it, and name the project's folder.`);
}
