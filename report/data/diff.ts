import { structuredPatch } from 'diff';
import { chunkListKey } from '../../store/blobs.js';
import { fileInside } from '../../store/confined.js';
import { FolderStorage } from '../../store/storage.js';
import { Store } from '../../store/store.js';
import { changes, nodeAt, type Change, type Node } from '../../store/tree.js';

const MOST = { files: 100, fileBytes: 500_000, fileMs: 250, lineLength: 1000 };
const CONTEXT_LINES = 3;
/** What the agent writes for Pawl seldom breaks a test, so it comes last. */
const BOOKKEEPING = /^(requirement_patches|agent_plans)\//;
const NOT_HERE = 'The run’s folder does not hold these snapshots, as with an imported run or a shared store.';

export interface DiffHunk {
  oldStart: number;
  newStart: number;
  /** Each begins with `+`, `-`, a space, or `\` for a remark. */
  lines: string[];
}

export interface FileDiff extends Change {
  hunks: DiffHunk[];
  /** Why some or all of the lines are not shown. */
  note: string | null;
}

export interface Diff {
  files: FileDiff[];
  note: string | null;
}

type Lines = Pick<FileDiff, 'hunks' | 'note'>;
const unshown = (note: string): Lines => ({ hunks: [], note });

/** Compares snapshots until its time is up. It reads only the run's own folder, so it never waits for a network. */
export class Differ {
  private readonly store: Store;
  private readonly deadline: number;

  constructor(
    private readonly folder: string,
    allowedMs: number,
  ) {
    this.store = new Store(new FolderStorage(folder));
    this.deadline = performance.now() + allowedMs;
  }

  get isOutOfTime(): boolean {
    return performance.now() > this.deadline;
  }

  async between(oldTree: string, newTree: string, room: number): Promise<Diff> {
    const trees = await Promise.all([oldTree, newTree].map((id) => this.store.trees.load(id))).catch(() => null);
    if (!trees) return { files: [], note: NOT_HERE };
    const rank = ({ path }: Change): number => Number(BOOKKEEPING.test(path));
    const changed = [...changes(trees[0]!, trees[1]!)].sort((a, b) => rank(a) - rank(b));
    const files: FileDiff[] = [];
    for (const change of changed.slice(0, MOST.files)) {
      if (room <= 0) break;
      const [old, current] = trees.map((tree) => nodeAt(tree, change.path));
      // No one file may crowd out those after it.
      const share = files.length === changed.length - 1 ? room : room / 2;
      files.push({ ...change, ...within(share, await this.linesOf(old, current)) });
      room -= JSON.stringify(files.at(-1)).length;
    }
    if (changed.length === 0) return { files, note: 'No file changed.' };
    const more = changed.length - files.length;
    return { files, note: more > 0 ? `Changed files that are left out: ${more}.` : null };
  }

  private async linesOf(old: Node | undefined, current: Node | undefined): Promise<Lines> {
    if (old?.kind === 'file' && current?.kind === 'file' && old.blob === current.blob)
      return unshown(`Its mode went from ${old.mode.toString(8)} to ${current.mode.toString(8)}.`);
    if (this.isOutOfTime) return unshown('There was no time left to compare it.');
    const [before, after] = await Promise.all([this.textOf(old), this.textOf(current)]);
    if (typeof before !== 'string') return before;
    if (typeof after !== 'string') return after;
    const patch = structuredPatch('', '', before, after, '', '', { context: CONTEXT_LINES, timeout: MOST.fileMs });
    if (!patch) return unshown('It changed too much to compare in time.');
    return patch.hunks.length > 0 ? { hunks: patch.hunks, note: null } : unshown('No line of text differs.');
  }

  private async textOf(node: Node | undefined): Promise<string | Lines> {
    if (node?.kind === 'link') return `a link to ${node.target}\n`;
    if (node?.kind !== 'file') return '';
    const missing = unshown('The run’s folder does not hold its content.');
    if (!/^[0-9a-f]{64}$/.test(node.blob)) return missing;
    if (fileInside(this.folder, chunkListKey(node.blob))) return unshown('It is too large to compare: over 1 MiB.');
    const size = fileInside(this.folder, `blobs/${node.blob.slice(0, 2)}/${node.blob.slice(2)}`)?.size;
    if (size === undefined) return missing;
    if (size > MOST.fileBytes) return unshown(`It is too large to compare: ${size.toLocaleString('en-US')} bytes.`);
    const bytes = await this.store.blobs.get(node.blob).catch(() => null);
    if (!bytes) return missing;
    return bytes.includes(0) ? unshown('It is a binary file.') : bytes.toString();
  }
}

function within(room: number, { hunks, note }: Lines): Lines {
  const kept: DiffHunk[] = [];
  let leftOut = 0;
  for (const { oldStart, newStart, lines: all } of hunks) {
    const lines = all
      .map((line) => (line.length > MOST.lineLength ? `${line.slice(0, MOST.lineLength)} […]` : line))
      .filter((line) => (room -= line.length + 3) >= 0);
    leftOut += all.length - lines.length;
    if (lines.length > 0) kept.push({ oldStart, newStart, lines });
  }
  return { hunks: kept, note: leftOut > 0 ? `Lines that are left out: ${leftOut.toLocaleString('en-US')}.` : note };
}
