import { cp, lstat, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { hostGit } from '../../activities/round/git-repository.js';
import { cached } from '../../sandbox/cache.js';
import { sha256 } from '../../store/blobs.js';
import type { Task } from '../../tasks/task.js';

export interface Asset {
  name: string;
  source: string;
  /** Where the agent's workspace has it. */
  savePath: string;
}

/** Paths are absolute. */
interface Parts {
  tests: string;
  assets: Asset[];
  /** Each checkpoint's whole solution, in order. */
  solutions: ReadonlyMap<string, string>;
}

/** Arranges a problem's files as a task's, in Pawl's cache. That is done again when one of them changes. */
export async function layOut(parts: Parts): Promise<Pick<Task, 'base' | 'hidden' | 'gold'>> {
  const { tests, assets, solutions } = parts;
  const folder = await cached(join('slopcodebench', await fingerprintOf(parts)), async (draft) => {
    await mkdir(join(draft, 'base'));
    await copy(tests, join(draft, 'hidden'));
    for (const { name, source, savePath } of assets) {
      await copy(source, join(draft, 'hidden/assets', name));
      await copy(source, join(draft, 'base', savePath));
    }
    await writePatches(solutions, draft);
  });
  const gold = new Map([...solutions.keys()].map((name) => [name, join(folder, `${name}.diff`)]));
  return { base: join(folder, 'base'), hidden: join(folder, 'hidden'), gold };
}

function copy(from: string, to: string): Promise<void> {
  return cp(from, to, { recursive: true, verbatimSymlinks: true, filter: (path) => basename(path) !== '__pycache__' });
}

/** Each patch leads from one checkpoint's solution to the next one's. */
async function writePatches(solutions: Parts['solutions'], folder: string): Promise<void> {
  const git = hostGit(folder);
  await git`git init --quiet --bare --template= repository`;
  const treeInIndex = async (): Promise<string> => (await git`git --git-dir=repository write-tree`).stdout;
  let before = await treeInIndex();
  for (const [name, solution] of solutions) {
    const kept = ['.', ':(exclude,glob)**/__pycache__/**', ':(exclude).venv'];
    await git`git --git-dir=repository --work-tree=${solution} add --all --force -- ${kept}`;
    const after = await treeInIndex();
    const diff = git({ encoding: 'buffer', stripFinalNewline: false });
    const { stdout } = await diff`git --git-dir=repository diff-tree --patch --binary ${before} ${after}`;
    await writeFile(join(folder, `${name}.diff`), stdout);
    before = after;
  }
  await rm(join(folder, 'repository'), { recursive: true });
}

async function fingerprintOf({ tests, assets, solutions }: Parts): Promise<string> {
  const rows: unknown[] = [assets, [...solutions]];
  for (const root of [tests, ...assets.map(({ source }) => source), ...solutions.values()]) {
    const below = (await lstat(root)).isDirectory() ? await readdir(root, { recursive: true }) : [];
    for (const path of ['', ...below.sort()].map((name) => join(root, name))) {
      const { size, ctimeMs } = await lstat(path);
      rows.push([path, size, ctimeMs]);
    }
  }
  return sha256(JSON.stringify(rows));
}
