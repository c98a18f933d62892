import { contentOf } from './manifests.js';
import { toText } from './names.js';
import { EMPTY_TREE, type FileNode, type Node, type PathTest, type Tree } from './tree.js';

/** Older than any source, so that a build tool makes the file again. */
const LONG_AGO = Date.UTC(2000, 0) * 1000;

export interface MergeRules {
  /** What a build leaves never conflicts. */
  isGenerated: PathTest;
  /** Merges the bytes of a file that both sides changed. With `clean` false, they show the conflict. */
  mergeFile(base: string | null, ours: string, theirs: string): Promise<{ blob: string; clean: boolean }>;
  /** For what is taken in, which must be newer than all that was built without it. */
  mtime: number;
}

/** `ours`, with the changes that lead from `base` to `theirs`. Where both changed a path, it keeps what it can of each. */
export async function mergeTrees(
  base: Tree,
  ours: Tree,
  theirs: Tree,
  rules: MergeRules,
): Promise<{ tree: Tree; conflicts: string[] }> {
  if (isSame(base, ours)) return { tree: theirs, conflicts: [] };
  const conflicts: string[] = [];

  const mergeFolder = async (prefix: string, was: Tree, own: Tree, other: Tree): Promise<Tree> => {
    const entries = new Map<string, Node>();
    for (const name of new Set([...own.entries.keys(), ...other.entries.keys()])) {
      const node = await mergeNode(
        prefix + toText(name),
        was.entries.get(name),
        own.entries.get(name),
        other.entries.get(name),
      );
      if (node) entries.set(name, node);
    }
    return { ...own, entries };
  };

  const mergeNode = async (path: string, was?: Node, own?: Node, other?: Node): Promise<Node | undefined> => {
    if (isSame(was, other) || isSame(own, other)) return own;
    if ([own, other].every((node) => node === undefined || node.kind === 'folder') && (own ?? other)) {
      const merged = await mergeFolder(
        `${path}/`,
        asFolder(was),
        asFolder(own ?? { ...(other as Tree), entries: new Map() }),
        asFolder(other),
      );
      const wasRemoved = was?.kind === 'folder' && !(own && other);
      if (was && was.kind !== 'folder' && !(own && other)) conflicts.push(path);
      return wasRemoved && merged.entries.size === 0 ? undefined : merged;
    }
    const generated = rules.isGenerated(path, false);
    const taken = other && other.kind !== 'folder' ? { ...other, mtime: generated ? LONG_AGO : rules.mtime } : other;
    if (isSame(was, own) || generated) return taken;
    if (own?.kind === 'file' && other?.kind === 'file')
      return mergeFiles(path, was?.kind === 'file' ? was : null, own, other);
    conflicts.push(path);
    return taken ?? own;
  };

  const mergeFiles = async (path: string, was: FileNode | null, own: FileNode, other: FileNode): Promise<FileNode> => {
    const { blob, clean } = await rules.mergeFile(was?.blob ?? null, own.blob, other.blob);
    if (!clean) conflicts.push(path);
    return { kind: 'file', blob, mode: own.mode === was?.mode ? other.mode : own.mode, mtime: rules.mtime };
  };

  return { tree: await mergeFolder('', base, ours, theirs), conflicts };
}

function asFolder(node: Node | undefined): Tree {
  return node?.kind === 'folder' ? node : EMPTY_TREE;
}

function isSame(a: Node | undefined, b: Node | undefined): boolean {
  if (a?.kind === 'folder' && b?.kind === 'folder') return a === b || contentOf(a) === contentOf(b);
  if (a?.kind === 'file' && b?.kind === 'file') return a.blob === b.blob && a.mode === b.mode;
  return a?.kind === 'link' && b?.kind === 'link' ? a.target === b.target : a === b;
}
