import { shellWord } from '../../agents/shell.js';
import { groupBy } from '../../dags/collections.js';
import type { Blobs } from '../../store/blobs.js';
import type { Tree } from '../../store/tree.js';
import type { CarvedFiles } from './carved-files.js';
import { shortName } from './cutting/cut.js';
import { canCarve } from './languages/index.js';
import { eachText } from './project.js';

const MINIFIED_LINE = /.{1000}/;
/** The innermost package that a file belongs to. */
const PACKAGE = /^(.*node_modules\/(?:@[^/]+\/)?[^/]+|.*(?:site-packages|_vendor)\/[^/]+|.*\/pkg\/mod\/.*?@[^/]+)/;
/** Fewer may be small functions that many libraries share. */
const MIN_COPIED = 3;

/** The files of the base that hold carved code, each with the pieces that it holds. */
export async function copiesInBase(base: Tree, carved: CarvedFiles, blobs: Blobs): Promise<Map<string, string[]>> {
  const copies = new Map<string, string[]>();
  const pieces = [...carved.pieces.values()];
  for await (const [path, text] of eachText(base, blobs, () => true)) {
    const found = carved.finder.foundIn(text);
    // A minifier leaves little but the public names.
    const named =
      canCarve(path) && MINIFIED_LINE.test(text) ? pieces.filter((piece) => text.includes(shortName(piece))) : [];
    if (found.length > 0) copies.set(path, found);
    else if (named.length >= MIN_COPIED && !carved.files.some((file) => file.path === path))
      copies.set(
        path,
        named.map(({ id }) => id),
      );
  }
  return copies;
}

/** The copies of the library that `setup` installed, as shell words. */
export async function installedCopies(
  left: { added: Tree; home: Tree },
  { finder }: CarvedFiles,
  blobs: Blobs,
): Promise<string[]> {
  const found: { folder: string; piece: string }[] = [];
  for (const [prefix, tree] of [
    ['./', left.added],
    ['"$HOME"/', left.home],
  ] as const) {
    for await (const [path, text] of eachText(tree, blobs, (path) => canCarve(path) || path.endsWith('.map'))) {
      const folder = prefix + shellWord(PACKAGE.exec(path)?.[1] ?? path);
      if (finder.sharesLineWith(text)) for (const piece of finder.foundIn(text)) found.push({ folder, piece });
    }
  }
  const least = Math.min(MIN_COPIED, finder.size);
  const copies = [...groupBy(found, ({ folder }) => folder)].filter(
    ([, hits]) => new Set(hits.map(({ piece }) => piece)).size >= least,
  );
  // A module of one file has its bytecode beside it.
  return copies
    .flatMap(([folder]) => [
      folder,
      ...(folder.endsWith('.py') ? [folder.replace(/([^/]+)\.py$/, '__pycache__/$1.*')] : []),
    ])
    .sort();
}
