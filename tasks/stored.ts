import { readFile, realpath } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { sha256 } from '../store/blobs.js';
import { Directory } from '../store/directory.js';
import { globTest } from '../store/globs.js';
import { contentOf } from '../store/manifests.js';
import type { Store } from '../store/store.js';
import { EMPTY_TREE, treeOf, type Node, type PathTest, type Tree } from '../store/tree.js';
import type { Dockerfile, Task, TaskSpec } from './task.js';

const OWNER_WRITE = 0o200;
const UNHASHED = { id: null, category: null, tags: null, testTimeoutMs: null, agentTimeMs: null };

export interface StoredBuild {
  /** A tree. */
  context: string;
  path: string;
  /** Equal for equal builds. */
  key: string;
  args?: Record<string, string>;
}

/** A task whose files are in the store. A trial needs nothing else, so the task's folder may move or change. */
export interface StoredTask extends TaskSpec {
  /** Trees. */
  base: string;
  hidden: string;
  /** The whole folder of a task that has a `container`, or its `goldFolder`. */
  assets: string;
  dockerfile: StoredBuild | null;
  /** By host name. Each such service's `image` is the name that its build gets. */
  serviceBuilds?: Record<string, StoredBuild>;
  /** The blob of each reference patch. */
  gold: [unit: string, blob: string][];
  /** For one unit of a task: the blob of the whole task, and the patches that its start has already, in order. */
  isolatedFrom?: { stored: string; gold: [unit: string, blob: string][] };
  /** Changes when the task does: not with its name, labels, time limits or place, nor its files' times and modes. */
  digest: string;
}

export function isGitPath(path: string): boolean {
  return path === '.git' || path.endsWith('/.git');
}

export async function storeTask(
  {
    folder,
    base,
    hidden,
    gold,
    dockerfile,
    serviceBuilds = {},
    goldFolder,
    hiddenAt,
    leftOut,
    lockFile,
    warnings,
    ...spec
  }: Task,
  store: Store,
): Promise<StoredTask> {
  const isLitter = globTest(leftOut?.everywhere ?? []);
  const scan = async (path: string | null | undefined, isApart?: (path: string) => boolean): Promise<Tree> => {
    // A repository in `base/` may hold the solution in its history.
    const leaveOut: PathTest = (entry, isFolder) => isGitPath(entry) || isLitter(entry, isFolder) || !!isApart?.(entry);
    return unprotected(path ? await new Directory(await realpath(path), store.blobs).scan(leaveOut) : EMPTY_TREE);
  };
  const trees = {
    base: await scan(base, (path) => !!leftOut?.ofBase.includes(path)),
    hidden: hiddenAt ? treeOf([[hiddenAt, await scan(hidden)]]) : await scan(hidden),
    assets: await (spec.container ? scan(folder, isOutput) : scan(goldFolder)),
  };
  const patches: StoredTask['gold'] = [];
  for (const [unit, path] of gold) patches.push([unit, await store.blobs.put(await readFile(path))]);
  const build = dockerfile && (await storeBuild(dockerfile, store));
  const services = { ...spec.services };
  const built: { name: string; stored: StoredBuild; bytes: string }[] = [];
  for (const [name, dockerfile] of Object.entries(serviceBuilds)) {
    const { stored, bytes } = await storeBuild(dockerfile, store);
    built.push({ name, stored, bytes });
    services[name] = { ...services[name], image: `pawl-service:${stored.key.slice(0, 32)}` };
  }
  return {
    ...spec,
    services,
    ...(built.length > 0 && { serviceBuilds: Object.fromEntries(built.map(({ name, stored }) => [name, stored])) }),
    dockerfile: build?.stored ?? null,
    base: await store.trees.save(trees.base),
    hidden: await store.trees.save(trees.hidden),
    assets: await store.trees.save(trees.assets),
    gold: patches,
    digest: sha256(
      essenceOf({
        ...spec,
        ...UNHASHED,
        files: Object.fromEntries(Object.entries(trees).map(([name, tree]) => [name, bytesOf(tree)])),
        patches,
        recipe: build?.bytes,
        serviceRecipes: built.map(({ bytes }) => bytes),
      }),
    ),
  };
}

async function storeBuild(
  { path, context, secrets, args }: Dockerfile,
  store: Store,
): Promise<{ stored: StoredBuild; bytes: string }> {
  const tree = await new Directory(context, store.blobs).scan(
    (entry) => isOutput(entry) || secrets.includes(join(context, entry)),
  );
  const recipe = { path: relative(context, path), args };
  const key = sha256(JSON.stringify([contentOf(tree), recipe]));
  return {
    stored: { ...recipe, context: await store.trees.save(tree), key },
    bytes: JSON.stringify([bytesOf(tree), recipe]),
  };
}

/** Running Pawl in a task's folder leaves runs there, which hold the hidden tests too. */
function isOutput(path: string): boolean {
  return isGitPath(path) || path === 'runs';
}

/** JSON with sorted keys and no empty values, so that a release with a new key leaves every digest as it was. */
function essenceOf(value: object): string {
  const isEmpty = (field: unknown): boolean =>
    field === '' || (typeof field === 'object' && Object.keys(field ?? {}).length === 0);
  return JSON.stringify(value, (_, field: unknown) => {
    if (typeof field !== 'object' || field === null || Array.isArray(field)) return field;
    const entries = Object.entries(field).filter(([, inner]) => !isEmpty(inner));
    return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** A digest of the files' names and bytes alone. */
function bytesOf({ entries }: Tree): string {
  const rows = [...entries].flatMap(([name, node]) => {
    const value = node.kind === 'folder' ? bytesOf(node) : node.kind === 'file' ? node.blob : node.target;
    return value ? [JSON.stringify([name, value])] : [];
  });
  return rows.length > 0 ? sha256(rows.sort().join()) : '';
}

/** If a task was write-protected as a whole, that says nothing of how its files should be in a workspace. */
function unprotected(tree: Tree): Tree {
  const writable = (node: Node): Node => {
    if (node.kind === 'link') return node;
    const mode = node.mode | OWNER_WRITE;
    if (node.kind === 'file') return { ...node, mode };
    return { ...node, mode, entries: new Map([...node.entries].map(([name, child]) => [name, writable(child)])) };
  };
  return tree.mode & OWNER_WRITE ? tree : (writable(tree) as Tree);
}
