import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type Docker from 'dockerode';
import tar, { type Headers, type Pack } from 'tar-stream';
import type { Blobs } from '../../store/blobs.js';
import { fromText, toText } from '../../store/names.js';
import type { Node, Tree } from '../../store/tree.js';
import { TooLarge } from '../sandbox.js';
import { tolerate } from './engine.js';

/** What an entry costs beside its content, so that countless empty files reach a limit too. */
const HEADER_BYTES = 512;

/** Files go between the store and a container by the engine's own copying, so no path of a container's is the host's. */
export class Archives {
  constructor(
    private readonly container: Docker.Container,
    private readonly blobs: Blobs,
  ) {}

  async put(files: Tree, path: string): Promise<void> {
    const pack = tar.pack();
    const packing = this.pack(pack, files, '').then(() => pack.finalize());
    await Promise.all([this.container.putArchive(pack, { path }), packing]).finally(() => pack.destroy());
  }

  async get(path: string, maxBytes: number): Promise<Node | null> {
    const archive = await this.container.getArchive({ path }).catch(tolerate(404));
    if (!archive) return null;
    const nodes = new Map<string, Node>();
    let bytes = 0;
    const extract = tar.extract().on('entry', (header, content, next) => {
      // The extraction fails with the same error.
      content.on('error', () => undefined);
      bytes += HEADER_BYTES + (header.size ?? 0);
      if (bytes > maxBytes) return extract.destroy(new TooLarge(`${path} holds more than ${maxBytes} bytes`));
      void buffer(content)
        .then((data) => this.add(nodes, header, data))
        .then(() => next(), next);
    });
    await pipeline(archive, extract);
    return nodes.values().next().value ?? null;
  }

  private async pack(pack: Pack, { entries }: Tree, prefix: string): Promise<void> {
    for (const [entry, node] of entries) {
      const header = { name: prefix + toText(entry), mtime: new Date(node.mtime / 1000) };
      if (node.kind === 'link') {
        pack.entry({ ...header, type: 'symlink', linkname: toText(node.target) });
      } else if (node.kind === 'file') {
        pack.entry({ ...header, mode: node.mode & 0o777 }, await this.blobs.get(node.blob));
      } else {
        pack.entry({ ...header, mode: node.mode & 0o777, type: 'directory' });
        await this.pack(pack, node, `${header.name}/`);
      }
    }
  }

  /** A folder comes before what it holds. Devices and pipes are left out. */
  private async add(nodes: Map<string, Node>, header: Headers, data: Buffer): Promise<void> {
    const stats = { mode: (header.mode ?? 0) & 0o7777, mtime: (header.mtime?.getTime() ?? 0) * 1000 };
    let node: Node | undefined;
    if (header.type === 'directory') node = { kind: 'folder', ...stats, entries: new Map() };
    if (header.type === 'file') node = { kind: 'file', ...stats, blob: await this.blobs.put(data) };
    if (header.type === 'symlink') node = { kind: 'link', mtime: stats.mtime, target: fromText(header.linkname!) };
    if (header.type === 'link') node = nodes.get(header.linkname!);
    if (!node) return;
    const path = header.name.replace(/\/$/, '');
    const parent = nodes.get(posix.dirname(path));
    if (parent?.kind === 'folder') (parent.entries as Map<string, Node>).set(fromText(posix.basename(path)), node);
    nodes.set(path, node);
  }
}
