import { isUtf8 } from 'node:buffer';
import type { Blobs } from './blobs.js';
import { leavesOf, type Tree } from './tree.js';

const MAX_TEXT_BYTES = 5_000_000;

/** The files that are UTF-8 text, in the order of their paths. */
export async function textsOf(
  tree: Tree,
  blobs: Blobs,
  isWanted: (path: string) => boolean = () => true,
): Promise<Map<string, string>> {
  const texts: [string, string][] = [];
  for await (const entry of eachText(tree, blobs, isWanted)) texts.push(entry);
  return new Map(texts.sort(([a], [b]) => (a < b ? -1 : 1)));
}

export async function* eachText(
  tree: Tree,
  blobs: Blobs,
  isWanted: (path: string) => boolean,
): AsyncGenerator<[string, string]> {
  for (const [path, node] of leavesOf(tree)) {
    if (node.kind !== 'file' || !isWanted(path)) continue;
    const bytes = await blobs.get(node.blob);
    if (bytes.length <= MAX_TEXT_BYTES && isUtf8(bytes) && !bytes.includes(0)) yield [path, bytes.toString()];
  }
}
