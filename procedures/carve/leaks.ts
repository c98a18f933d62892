import { shellWord } from '../../agents/shell.js';
import { groupBy } from '../../dags/collections.js';
import type { Blobs } from '../../store/blobs.js';
import { eachText } from '../../store/texts.js';
import { leavesOf, nodeAt, type Tree } from '../../store/tree.js';
import type { CarvedFiles } from './carved-files.js';
import { shortName, type Piece } from './cutting/cut.js';
import { canCarve } from './languages/index.js';

const MINIFIED_LINE = /.{1000}/;
/** The innermost package that a file belongs to. */
const PACKAGE = /^(.*node_modules\/(?:@[^/]+\/)?[^/]+|.*(?:site-packages|_vendor)\/[^/]+|.*\/pkg\/mod\/.*?@[^/]+)/;
/** Fewer may be small functions that many libraries share. */
const MIN_COPIED = 3;
/** Without white space. */
const MIN_BODY_LENGTH = 30;
const ARCHIVE = /\.(whl|egg|zip|tgz|tar(\.\w+)?)$/i;
/** Package managers keep compressed packages in these, where no search finds the answer. */
const DOWNLOAD_CACHES = ['.npm/_cacache', '.cache/pip', '.cache/pypoetry/artifacts', '.cache/pypoetry/cache'];
const GO_DOWNLOADS = 'go/pkg/mod/cache/download';

export function archivesIn(base: Tree): string[] {
  return [...leavesOf(base)].map(([path]) => path).filter((path) => ARCHIVE.test(path));
}

/** The download caches that `setup` left in the home folder, as shell words. */
export function downloadCaches(home: Tree): string[] {
  const folders = DOWNLOAD_CACHES.filter((path) => nodeAt(home, path)).map((path) => `"$HOME"/${path}`);
  // Go still needs the checksums that lie beside its archives.
  return nodeAt(home, GO_DOWNLOADS) ? [...folders, `$(find "$HOME"/${GO_DOWNLOADS} -name '*.zip')`] : folders;
}

/** The files of the base that hold carved code, each with the pieces that it holds. */
export async function copiesInBase(base: Tree, carved: CarvedFiles, blobs: Blobs): Promise<Map<string, string[]>> {
  const copies = new Map<string, string[]>();
  const pieces = [...carved.pieces.values()];
  const short = pieces.filter(({ id, code }) => !carved.finder.canFind(id) && squeezed(code).length >= MIN_BODY_LENGTH);
  for await (const [path, text] of eachText(base, blobs, () => true)) {
    const isCut = carved.files.some((file) => file.path === path);
    const found = [...carved.finder.foundIn(text), ...(isCut ? [] : exactCopies(text, short))];
    // A minifier leaves little but the public names.
    const named =
      canCarve(path) && MINIFIED_LINE.test(text) ? pieces.filter((piece) => text.includes(shortName(piece))) : [];
    if (found.length > 0) copies.set(path, found);
    else if (named.length >= MIN_COPIED && !isCut)
      copies.set(
        path,
        named.map(({ id }) => id),
      );
  }
  return copies;
}

/** A short body may be written twice by chance, so it counts only if it is whole and its name is there too. */
function exactCopies(text: string, pieces: readonly Piece[]): string[] {
  const dense = squeezed(text);
  return pieces
    .filter((piece) => text.includes(shortName(piece)) && dense.includes(squeezed(piece.code)))
    .map(({ id }) => id);
}

function squeezed(text: string): string {
  return text.replace(/\s+/g, '');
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
