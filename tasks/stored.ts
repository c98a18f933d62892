import { readFile, realpath } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { sha256 } from '../store/blobs.js';
import { Directory } from '../store/directory.js';
import { contentOf } from '../store/manifests.js';
import type { Store } from '../store/store.js';
import { EMPTY_TREE, type Node, type Tree } from '../store/tree.js';
import type { Dockerfile, Task, TaskSpec } from './task.js';

const OWNER_WRITE = 0o200;

/** A task whose files are in the store. A trial needs nothing else, so the task's folder may move or change. */
export interface StoredTask extends TaskSpec {
  /** Trees. */
  base: string;
  hidden: string;
  /** `context` is a tree, and `key` is equal for equal builds. */
  dockerfile: { context: string; path: string; key: string } | null;
  /** The blob of each reference patch. */
  gold: [unit: string, blob: string][];
  /** Changes when anything in the task does, but its place and its files' times. */
  digest: string;
}

export function isGitPath(path: string): boolean {
  return path === '.git' || path.endsWith('/.git');
}

export async function storeTask(
  { folder, base, hidden, gold, dockerfile, ...spec }: Task,
  store: Store,
): Promise<StoredTask> {
  // A repository in `base/` may hold the solution in its history.
  const scan = async (path: string | null): Promise<Tree> =>
    path ? new Directory(await realpath(path), store.blobs).scan(isGitPath) : EMPTY_TREE;
  const trees = { base: unprotected(await scan(base)), hidden: unprotected(await scan(hidden)) };
  const patches: StoredTask['gold'] = [];
  for (const [unit, path] of gold) patches.push([unit, await store.blobs.put(await readFile(path))]);
  const build = dockerfile && (await storeBuild(dockerfile, store));
  return {
    ...spec,
    dockerfile: build,
    base: await store.trees.save(trees.base),
    hidden: await store.trees.save(trees.hidden),
    gold: patches,
    digest: sha256(JSON.stringify([spec, contentOf(trees.base), contentOf(trees.hidden), patches, build?.key])),
  };
}

async function storeBuild({ path, context, secrets }: Dockerfile, store: Store): Promise<StoredTask['dockerfile']> {
  // Running Pawl in a task's folder leaves runs there, which hold the hidden tests too.
  const isSecret = (entry: string): boolean => entry === 'runs' || secrets.includes(join(context, entry));
  const tree = await new Directory(context, store.blobs).scan((entry) => isGitPath(entry) || isSecret(entry));
  const inContext = relative(context, path);
  return { context: await store.trees.save(tree), path: inContext, key: sha256(`${contentOf(tree)} ${inContext}`) };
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
