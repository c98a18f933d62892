import { fromText, toText } from './names.js';

/** Times are in microseconds since the epoch. */
export type FileNode = Readonly<{ kind: 'file'; mode: number; mtime: number; blob: string }>;
export type LinkNode = Readonly<{ kind: 'link'; mtime: number; target: string }>;

/** A folder and all below it. Trees never change, and share their unchanged parts. */
export type Tree = Readonly<{ kind: 'folder'; mode: number; mtime: number; entries: ReadonlyMap<string, Node> }>;
export type Node = FileNode | LinkNode | Tree;

/** Says whether a path, from the root and with forward slashes, is wanted. */
export type PathTest = (path: string, isFolder: boolean) => boolean;

export interface Change {
  path: string;
  change: 'added' | 'changed' | 'removed';
}

export const EMPTY_TREE: Tree = { kind: 'folder', mode: 0o755, mtime: 0, entries: new Map() };

export function treeOf(entries: Iterable<readonly [string, Node]>, mtime = 0): Tree {
  return { ...EMPTY_TREE, mtime, entries: new Map([...entries].map(([name, node]) => [fromText(name), node])) };
}

export function subtree(tree: Tree, name: string): Tree {
  const node = tree.entries.get(fromText(name));
  return node?.kind === 'folder' ? node : EMPTY_TREE;
}

const knownSubfolders = new WeakMap<Tree, [string, Tree][]>();

/** It is remembered, since a walk asks at every checkpoint and most entries are files. */
export function subfoldersOf(tree: Tree): [name: string, folder: Tree][] {
  let folders = knownSubfolders.get(tree);
  if (!folders) {
    folders = [...tree.entries].filter((entry): entry is [string, Tree] => entry[1].kind === 'folder');
    knownSubfolders.set(tree, folders);
  }
  return folders;
}

/** `top` laid over `bottom`. Folders merge and keep the bottom one's mode and time; anything else is replaced. */
export function overlay(bottom: Tree, top: Tree): Tree {
  if (top.entries.size === 0 || top === bottom) return bottom;
  const entries = new Map(bottom.entries);
  for (const [name, node] of top.entries) {
    const below = entries.get(name);
    entries.set(name, node.kind === 'folder' && below?.kind === 'folder' ? overlay(below, node) : node);
  }
  return { ...bottom, entries };
}

/** `tree`, and whatever of `filler` it has no entry for. */
export function underlay(tree: Tree, filler: Tree): Tree {
  return overlay(overlay(tree, filler), tree);
}

/** The same files with a new modification time. */
export function touched(tree: Tree, mtime: number): Tree {
  const touch = (node: Node): Node => (node.kind === 'folder' ? touched(node, mtime) : { ...node, mtime });
  return { ...tree, entries: new Map([...tree.entries].map(([name, node]) => [name, touch(node)])) };
}

export interface Split {
  matched: Tree;
  rest: Tree;
}

/** Makes a function that splits trees by a test. It remembers the folders that it has seen, so a small change is cheap. */
export function splitter(matches: (path: string, isFolder: boolean, node: Node) => boolean): (tree: Tree) => Split {
  const seen = new WeakMap<Tree, Split & { prefix: string }>();
  const split = (tree: Tree, prefix: string): Split => {
    const known = seen.get(tree);
    if (known?.prefix === prefix) return known;
    const matched = new Map<string, Node>();
    const rest = new Map<string, Node>();
    for (const [name, node] of tree.entries) {
      const path = prefix + toText(name);
      if (matches(path, node.kind === 'folder', node)) matched.set(name, node);
      else if (node.kind !== 'folder') rest.set(name, node);
      else {
        const inner = split(node, `${path}/`);
        if (inner.matched.entries.size > 0) matched.set(name, inner.matched);
        rest.set(name, inner.rest);
      }
    }
    const parts = { matched: { ...tree, entries: matched }, rest: matched.size ? { ...tree, entries: rest } : tree };
    seen.set(tree, { ...parts, prefix });
    return parts;
  };
  return (tree) => split(tree, '');
}

/** The files and links that differ in bytes, mode or target. */
export function* changes(before: Tree, after: Tree, prefix = ''): Generator<Change> {
  if (before === after) return;
  const names: string[] = [];
  for (const [name, node] of before.entries) if (after.entries.get(name) !== node) names.push(name);
  for (const name of after.entries.keys()) if (!before.entries.has(name)) names.push(name);
  for (const name of names.sort()) {
    const path = prefix + toText(name);
    const [old, current] = [before.entries.get(name), after.entries.get(name)];
    const [oldFile, currentFile] = [fingerprint(old), fingerprint(current)];
    if (oldFile !== currentFile) yield { path, change: !oldFile ? 'added' : !currentFile ? 'removed' : 'changed' };
    if (old?.kind === 'folder' || current?.kind === 'folder') yield* changes(asTree(old), asTree(current), `${path}/`);
  }
}

/** Each file and link, with its path. */
export function* leavesOf(tree: Tree, prefix = ''): Generator<[string, FileNode | LinkNode]> {
  for (const [name, node] of tree.entries) {
    if (node.kind === 'folder') yield* leavesOf(node, `${prefix}${toText(name)}/`);
    else yield [prefix + toText(name), node];
  }
}

export function nodeAt(tree: Tree, path: string): Node | undefined {
  return fromText(path)
    .split('/')
    .reduce<Node | undefined>((node, name) => asTree(node).entries.get(name), tree);
}

function asTree(node: Node | undefined): Tree {
  return node?.kind === 'folder' ? node : EMPTY_TREE;
}

function fingerprint(node: Node | undefined): string | null {
  if (node?.kind === 'file') return `${node.mode} ${node.blob}`;
  return node?.kind === 'link' ? `link ${node.target}` : null;
}
