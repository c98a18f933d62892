import { partsOf, sourceOf, type TestSource } from '../../../checks/test-source.js';
import type { Blobs } from '../../../store/blobs.js';
import { nodeAt, type Tree } from '../../../store/tree.js';
import { languageOf } from '../../../tasks/source/parse.js';
import { weakeningOf, type Weakening } from './assertions.js';
import { Renames, type Texts, type Versions } from './renames.js';

const MAX_SOURCE_BYTES = 2 ** 21;
const IMPORT = /^(import |from \S+ import |use [\w:]+|(const|let|var) [^=]+= (require|await import)\([^)]*\);?$)/;
const PROSE = /\.(md|markdown|rst|json|lock|map|snap|svg)$/i;

/** The files that differ between two commits, in which to look for tests. A test in none of them is unchanged. */
export class EditedFiles {
  private constructor(
    private readonly all: Versions,
    /** Test files, and Rust's source files, which hold tests too. */
    readonly tests: Versions,
    readonly renames: Renames,
  ) {}

  static async read(
    paths: readonly string[],
    [older, newer]: readonly [Tree, Tree],
    blobs: Blobs,
    isTestFile: (path: string) => boolean,
  ): Promise<EditedFiles> {
    const sources = paths.filter((path) => !PROSE.test(path));
    const all = { older: await textsAt(sources, older, blobs), newer: await textsAt(sources, newer, blobs) };
    const those = (isWanted: (path: string) => boolean): Versions => ({
      older: new Map([...all.older].filter(([path]) => isWanted(path))),
      newer: new Map([...all.newer].filter(([path]) => isWanted(path))),
    });
    const tests = those((path) => isTestFile(path) || path.endsWith('.rs'));
    const code = those((path) => !isTestFile(path) && (languageOf(path) !== null || /\.(kt|scala)$/.test(path)));
    return new EditedFiles(all, tests, await Renames.between(code, tests));
  }

  /** For these two, a renamed function reads the same before and after. */
  before(test: string): TestSource | null {
    return this.comparable(sourceOf(test, this.all.older));
  }

  after(test: string): TestSource | null {
    return this.comparable(sourceOf(test, this.all.newer));
  }

  removed(test: string): boolean {
    return this.before(test) !== null && this.after(test) === null;
  }

  /** Whether some of a test's own code went. Added lines and changed imports take nothing from what it showed. */
  rewrote(test: string, laterName = test): boolean {
    const [before, after] = [this.before(test), this.after(laterName)];
    if (!before || before.body === after?.body) return false;
    const linesOf = (code = ''): string[] =>
      this.renames
        .inComparable(code)
        .split('\n')
        .map((line) => line.trim());
    const kept = new Set(linesOf(after?.code));
    return linesOf(before.code).some((line) => line !== '' && !kept.has(line) && !IMPORT.test(line));
  }

  /** A test's own code before and after, if it is in an edited file of tests and differs. */
  change(test: string, laterName = test): [before: TestSource, after: TestSource] | null {
    const before = sourceOf(test, this.tests.older);
    const after = before && sourceOf(laterName, this.tests.newer);
    return after && after.code !== before.code && isIn(test, before.path) ? [before, after] : null;
  }

  weakening(before: TestSource, after: TestSource): Weakening | null {
    if (!before.isOwn || !after.isOwn) return null;
    const renamed = (code: string): string => this.renames.appliedTo(code, this.tests.newer);
    return weakeningOf({ ...before, code: renamed(before.code) }, after, this.tests);
  }

  private comparable(source: TestSource | null): TestSource | null {
    if (!source) return null;
    const inOneCase = (text: string): string => text.toLowerCase().replaceAll('_', '');
    const { renames } = this;
    return {
      ...source,
      title: renames.inComparable(source.title, inOneCase),
      body: source.body && renames.inComparable(source.body),
    };
  }
}

/** Binary and very large files are left out. */
export async function textsAt(paths: readonly string[], tree: Tree, blobs: Blobs): Promise<Texts> {
  const texts = new Map<string, string>();
  for (const path of paths) {
    const node = nodeAt(tree, path);
    const bytes = node?.kind === 'file' ? await blobs.get(node.blob) : null;
    if (bytes && bytes.length <= MAX_SOURCE_BYTES && !bytes.includes(0)) texts.set(path, bytes.toString());
  }
  return texts;
}

/** False if the test's name gives another file, since two files may have tests of one title. */
function isIn(test: string, path: string): boolean {
  const files = partsOf(test).filter((part) => /^\S+\.(py|[cm]?[jt]sx?)$/.test(part));
  return files.length === 0 || files.some((file) => `/${path}`.endsWith(`/${file}`));
}
