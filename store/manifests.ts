import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { sha256, type Blobs } from './blobs.js';
import type { Node, Tree } from './tree.js';

/** The last field is a file's blob, a link's target or a folder's manifest. */
type Row = [name: string, kind: Node['kind'], mode: number, mtime: number, value: string];
type Manifest = [mode: number, mtime: number, rows: Row[]];

const digests = new WeakMap<Tree, string>();

/** Equal for trees that have the same bytes, modes, link targets and folders, whatever their times. */
export function contentOf(tree: Tree): string {
  let digest = digests.get(tree);
  if (!digest) {
    const rows = sorted(tree).map(([name, node]) => {
      if (node.kind === 'link') return [name, node.kind, node.target];
      return [name, node.kind, node.mode, node.kind === 'file' ? node.blob : contentOf(node)];
    });
    digest = sha256(JSON.stringify(rows));
    digests.set(tree, digest);
  }
  return digest;
}

/** Stores trees as one manifest for each folder, so that a change rewrites only the folders above it. */
export class Manifests {
  private readonly ids = new WeakMap<Tree, string>();
  /** Trees that are still in use are shared rather than read again. */
  private readonly live = new Map<string, WeakRef<Tree>>();
  private readonly saving = new Map<Tree, Promise<string>>();
  private readonly loading = new Map<string, Promise<Tree>>();
  private readonly sweeper = new FinalizationRegistry<string>((id) => {
    if (!this.live.get(id)?.deref()) this.live.delete(id);
  });

  constructor(private readonly blobs: Blobs) {}

  save(tree: Tree): Promise<string> {
    const known = this.ids.get(tree);
    return known ? Promise.resolve(known) : sharedWork(this.saving, tree, () => this.write(tree));
  }

  load(id: string): Promise<Tree> {
    const known = this.live.get(id)?.deref();
    return known ? Promise.resolve(known) : sharedWork(this.loading, id, () => this.read(id));
  }

  private async write(tree: Tree): Promise<string> {
    const rows = await Promise.all(sorted(tree).map(([name, node]) => this.rowOf(name, node)));
    const manifest: Manifest = [tree.mode, tree.mtime, rows];
    const id = await this.blobs.put(deflateRawSync(JSON.stringify(manifest)));
    this.remember(id, tree);
    return id;
  }

  private async read(id: string): Promise<Tree> {
    const [mode, mtime, rows] = JSON.parse(inflateRawSync(await this.blobs.get(id)).toString()) as Manifest;
    const entries = await Promise.all(
      rows.map(async (row) => [plainName(row[0], id), await this.nodeOf(row)] as const),
    );
    const tree: Tree = { kind: 'folder', mode, mtime, entries: new Map(entries) };
    this.remember(id, tree);
    return tree;
  }

  private async rowOf(name: string, node: Node): Promise<Row> {
    if (node.kind === 'link') return [name, node.kind, 0, node.mtime, node.target];
    return [name, node.kind, node.mode, node.mtime, node.kind === 'file' ? node.blob : await this.save(node)];
  }

  private async nodeOf([, kind, mode, mtime, value]: Row): Promise<Node> {
    if (kind === 'folder') return this.load(value);
    return kind === 'file' ? { kind, mode, mtime, blob: value } : { kind, mtime, target: value };
  }

  private remember(id: string, tree: Tree): void {
    this.ids.set(tree, id);
    this.live.set(id, new WeakRef(tree));
    this.sweeper.register(tree, id);
  }
}

/** Folders are saved and loaded concurrently. A second request for the same one waits for the first. */
function sharedWork<Key, Value>(
  underWay: Map<Key, Promise<Value>>,
  key: Key,
  begin: () => Promise<Value>,
): Promise<Value> {
  let work = underWay.get(key);
  if (!work) {
    // Beginning on a fresh stack lets folders nest to any depth.
    work = Promise.resolve()
      .then(begin)
      .finally(() => underWay.delete(key));
    underWay.set(key, work);
  }
  return work;
}

function sorted(tree: Tree): [string, Node][] {
  return [...tree.entries].sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Run folders get passed around, so a manifest may not name a path outside its folder. */
function plainName(name: string, id: string): string {
  // eslint-disable-next-line no-control-regex
  if (/^\.{0,2}$|\/|[^\x01-\xff]/.test(name)) throw new Error(`manifest ${id} holds the name ${JSON.stringify(name)}`);
  return name;
}
