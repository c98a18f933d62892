import { sourceOf, type TestSource } from '../../checks/test-source.js';
import type { Blobs } from '../../store/blobs.js';
import { changes, nodeAt, type Tree } from '../../store/tree.js';

const MAX_SOURCE_BYTES = 2 ** 21;
const PROSE = /\.(md|markdown|rst|json|lock|map|snap|svg)$/i;

/** The files that differ between two commits, in which to look for tests. A test in none of them is unchanged. */
export class EditedFiles {
  private constructor(
    private readonly older: ReadonlyMap<string, string>,
    private readonly newer: ReadonlyMap<string, string>,
  ) {}

  static async between(older: Tree, newer: Tree, blobs: Blobs): Promise<EditedFiles> {
    const paths = [...changes(older, newer)].map(({ path }) => path).filter((path) => !PROSE.test(path));
    const textsOf = async (tree: Tree): Promise<Map<string, string>> => {
      const texts = new Map<string, string>();
      for (const path of paths) {
        const node = nodeAt(tree, path);
        const bytes = node?.kind === 'file' ? await blobs.get(node.blob) : null;
        if (bytes && bytes.length <= MAX_SOURCE_BYTES && !bytes.includes(0)) texts.set(path, bytes.toString());
      }
      return texts;
    };
    return new EditedFiles(await textsOf(older), await textsOf(newer));
  }

  before(test: string): TestSource | null {
    return sourceOf(test, this.older);
  }

  after(test: string): TestSource | null {
    return sourceOf(test, this.newer);
  }

  removed(test: string): boolean {
    return this.before(test) !== null && this.after(test) === null;
  }

  rewrote(test: string): boolean {
    const before = this.before(test);
    return before !== null && before.body !== this.after(test)?.body;
  }
}
