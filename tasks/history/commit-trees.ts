import pLimit from 'p-limit';
import type { Blobs } from '../../store/blobs.js';
import { EMPTY_TREE, type Node, type Tree } from '../../store/tree.js';
import type { Repository } from './repository.js';

const BATCH_BYTES = 32 * 2 ** 20;
/** git keeps no times. This one is older than anything that a command makes, and late enough for a zip file. */
const MTIME = Date.UTC(2000, 0) * 1000;
const LINK = '120000';

interface Row {
  mode: string;
  type: string;
  object: string;
  size: number;
  /** One character for each byte, as a tree's names are. */
  path: string;
}

/** Commits' files, exactly as committed: no filter, attribute or hook changes them. Only new objects are read, and a submodule is an empty folder. */
export class CommitTrees {
  private readonly commits = new Map<string, Promise<Tree>>();
  private readonly nodes = new Map<string, Node>();
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly repository: Repository,
    private readonly blobs: Blobs,
    /** What `files` gave for the same blobs. */
    private readonly known: ReadonlyMap<string, Node> = new Map(),
  ) {}

  /** The files that have been read, which a later process need not read again. */
  files(): [string, Node][] {
    return [...this.nodes].filter(([, { kind }]) => kind !== 'folder');
  }

  of(commit: string): Promise<Tree> {
    let tree = this.commits.get(commit);
    if (!tree) {
      this.commits.set(commit, (tree = this.oneAtATime(() => this.read(commit))));
      tree.catch(() => this.commits.delete(commit));
    }
    return tree;
  }

  private async read(commit: string): Promise<Tree> {
    const listing = await this.repository.git(['ls-tree', '-r', '-t', '-l', '-z', '--full-tree', commit]);
    const rows = listing.toString('latin1').split('\0').filter(Boolean).map(rowOf);
    for (const key of rows.map(keyOf)) if (this.known.has(key)) this.nodes.set(key, this.known.get(key)!);
    const unknown = new Map(
      rows.filter((row) => row.type === 'blob' && !this.nodes.has(keyOf(row))).map((row) => [keyOf(row), row]),
    );
    for (const batch of batchesOf([...unknown.values()])) await this.fetch(batch);

    // A folder is listed before what it holds, so in reverse it comes after.
    const folders = new Map<string, Map<string, Node>>();
    const folder = (path: string): Tree => ({ ...EMPTY_TREE, mtime: MTIME, entries: folders.get(path) ?? new Map() });
    for (const row of rows.reverse()) {
      const cut = row.path.lastIndexOf('/');
      const [parent, name] = [row.path.slice(0, Math.max(0, cut)), row.path.slice(cut + 1)];
      // git itself refuses to check these out.
      if (/^(\.{0,2}|\.git)$/i.test(name)) continue;
      if (!this.nodes.has(keyOf(row))) this.nodes.set(keyOf(row), folder(row.path));
      folders.set(parent, (folders.get(parent) ?? new Map<string, Node>()).set(name, this.nodes.get(keyOf(row))!));
    }
    return folder('');
  }

  private async fetch(rows: Row[]): Promise<void> {
    const output = await this.repository.git(['cat-file', '--batch'], rows.map(({ object }) => `${object}\n`).join(''));
    let offset = 0;
    const stored = rows.map(async (row) => {
      const start = output.indexOf('\n', offset) + 1;
      if (output.toString('latin1', offset, start) !== `${row.object} blob ${row.size}\n`)
        throw new Error(`${this.repository.path} lacks the object ${row.object}. Fetch it, or clone without a filter`);
      const bytes = output.subarray(start, start + row.size);
      offset = start + row.size + 1;
      const node: Node =
        row.mode === LINK
          ? { kind: 'link', mtime: MTIME, target: bytes.toString('latin1') }
          : {
              kind: 'file',
              mode: row.mode.endsWith('755') ? 0o755 : 0o644,
              mtime: MTIME,
              blob: await this.blobs.put(bytes),
            };
      this.nodes.set(keyOf(row), node);
    });
    await Promise.all(stored);
  }
}

function rowOf(line: string): Row {
  const tab = line.indexOf('\t');
  const [mode, type, object, size] = line.slice(0, tab).split(/ +/) as [string, string, string, string];
  return { mode, type, object, size: Number(size), path: line.slice(tab + 1) };
}

function keyOf({ mode, object }: Row): string {
  return `${mode} ${object}`;
}

function* batchesOf(rows: Row[]): Generator<Row[]> {
  for (let start = 0, end = 0; start < rows.length; start = end) {
    for (let bytes = 0; end < rows.length && bytes < BATCH_BYTES; end++) bytes += rows[end]!.size;
    yield rows.slice(start, end);
  }
}
