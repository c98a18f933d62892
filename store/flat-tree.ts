import { EMPTY_TREE, type FileNode, type LinkNode, type Node, type Tree } from './tree.js';

/** Files and links by path. Like a tree's names, a path holds one character for each byte. */
export type FlatTree = ReadonlyMap<string, FileNode | LinkNode>;

export function flatten(tree: Tree, prefix = '', into = new Map<string, FileNode | LinkNode>()): FlatTree {
  for (const [name, node] of tree.entries) {
    if (node.kind === 'folder') flatten(node, `${prefix}${name}/`, into);
    else into.set(prefix + name, node);
  }
  return into;
}

export function unflatten(leaves: Iterable<readonly [string, Node]>): Tree {
  const entries = new Map<string, Node>();
  const folders = new Map<string, [string, Node][]>();
  for (const [path, node] of leaves) {
    const cut = path.indexOf('/');
    if (cut < 0) entries.set(path, node);
    else {
      const name = path.slice(0, cut);
      if (!folders.has(name)) folders.set(name, []);
      folders.get(name)!.push([path.slice(cut + 1), node]);
    }
  }
  for (const [name, inside] of folders) entries.set(name, unflatten(inside));
  return { ...EMPTY_TREE, entries };
}
