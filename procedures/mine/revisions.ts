import { protectedSplitter } from '../../checks/protection/runner-files.js';
import type { Blobs } from '../../store/blobs.js';
import { toText } from '../../store/names.js';
import { leavesOf, type FileNode, type LinkNode, type Tree } from '../../store/tree.js';
import { flatten, unflatten, type FlatTree } from '../../store/flat-tree.js';
import { changedPaths, type Code, type CodeFile, type Revision, type TestFiles } from './code.js';
import type { CommitHistory } from '../history/commit-history.js';

type Leaf = FileNode | LinkNode;

/** A history's commits as code and tests, from any mixture of which it can build a tree to test. */
export class Revisions {
  readonly all: Revision[] = [];
  /** Only files that change are read into memory. */
  private unchanging: FlatTree = new Map();
  private readonly entries = new Map<string, CodeFile>();
  private readonly leaves = new WeakMap<CodeFile, Leaf>();

  private constructor(private readonly blobs: Blobs) {}

  static async read(history: CommitHistory, blobs: Blobs): Promise<Revisions> {
    const revisions = new Revisions(blobs);
    const commits: { code: FlatTree; tests: FlatTree }[] = [];
    for (const position of history.commits.keys()) commits.push(split(history, await history.treeOf(position)));
    const changing = new Set(commits.slice(1).flatMap(({ code }, before) => changedPaths(commits[before]!.code, code)));
    revisions.unchanging = new Map([...commits[0]!.code].filter(([path]) => !changing.has(path)));
    for (const { code, tests } of commits) {
      const entries = new Map<string, CodeFile>();
      for (const path of changing) if (code.has(path)) entries.set(path, await revisions.entryOf(code.get(path)!));
      revisions.all.push({ code: entries, tests });
    }
    return revisions;
  }

  async treeOf(code: Code, tests: TestFiles): Promise<Tree> {
    const leaves = new Map([...this.unchanging, ...tests]);
    for (const [path, entry] of code) leaves.set(path, this.leaves.get(entry) ?? (await this.leafOf(entry)));
    return unflatten(leaves);
  }

  private async entryOf(leaf: Leaf): Promise<CodeFile> {
    if (leaf.kind === 'link') return { mode: '120000', content: leaf.target };
    const key = `${leaf.mode} ${leaf.blob}`;
    if (!this.entries.has(key)) {
      const content = (await this.blobs.get(leaf.blob)).toString('latin1');
      this.entries.set(key, { mode: leaf.mode & 0o100 ? '100755' : '100644', content });
      this.leaves.set(this.entries.get(key)!, leaf);
    }
    return this.entries.get(key)!;
  }

  private async leafOf({ mode, content }: CodeFile): Promise<Leaf> {
    if (mode === '120000') return { kind: 'link', mtime: 0, target: content };
    const blob = await this.blobs.put(Buffer.from(content, 'latin1'));
    return { kind: 'file', mode: mode === '100755' ? 0o755 : 0o644, mtime: 0, blob };
  }
}

/** A tester undoes any patch to a runner's config, so those files go with the tests. */
function split(history: CommitHistory, tree: Tree): { code: FlatTree; tests: FlatTree } {
  const guarded = new Set([...leavesOf(protectedSplitter()(tree).matched)].map(([path]) => path));
  const testFiles = flatten(history.tester.testFiles.of(tree));
  const [code, tests] = [new Map<string, Leaf>(), new Map<string, Leaf>()];
  for (const [path, leaf] of flatten(tree))
    (testFiles.has(path) || guarded.has(toText(path)) ? tests : code).set(path, leaf);
  return { code, tests };
}
