import { posix } from 'node:path';
import { fromText } from '../../store/names.js';
import { EMPTY_TREE, type Node, type Tree } from '../../store/tree.js';

/** Installed packages. Runners look for no tests in them. */
export const INSTALLED = /(^|\/)(node_modules|site-packages|vendor)\//;
export const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|agent_tests)\//;

/** The folders above a path, nearest first. Each ends in a slash, but for the root, which is empty. */
export function foldersAbove(path: string): string[] {
  const names = path.split('/').slice(0, -1);
  return [...names.map((_, depth) => `${names.slice(0, depth + 1).join('/')}/`).reverse(), ''];
}

export const stemOf = (path: string): string => posix.parse(path).name;

/** The tree with these nodes in place. `undefined` removes a path, and any folder that this leaves empty. */
export function edited(tree: Tree, edits: Iterable<readonly [string, Node | undefined]>): Tree {
  const entries = new Map(tree.entries);
  const below = new Map<string, [string, Node | undefined][]>();
  for (const [path, node] of edits) {
    const [first = '', ...rest] = path.split('/');
    const name = fromText(first);
    if (rest.length > 0) (below.get(name) ?? below.set(name, []).get(name))?.push([rest.join('/'), node]);
    else if (node) entries.set(name, node);
    else entries.delete(name);
  }
  for (const [name, inner] of below) {
    const old = entries.get(name);
    const folder = edited(old?.kind === 'folder' ? old : EMPTY_TREE, inner);
    if (folder.entries.size > 0) entries.set(name, folder);
    else if (old?.kind === 'folder') entries.delete(name);
  }
  return { ...tree, entries };
}
