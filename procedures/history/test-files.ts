import { globTest } from '../../store/globs.js';
import { overlay, splitter, type Split, type Tree } from '../../store/tree.js';
import { TEST_FILES } from '../../tasks/history/projects/index.js';

/** Which of a project's files are tests: those that the user's globs name, or else those in the usual places. */
export class TestFiles {
  readonly has: (path: string) => boolean;
  private readonly split: (tree: Tree) => Split;

  constructor(globs: readonly string[]) {
    const matches = globTest(globs.length > 0 ? globs : TEST_FILES);
    this.has = (path) => matches(path, false);
    this.split = splitter(matches);
  }

  of(tree: Tree): Tree {
    return this.split(tree).matched;
  }

  /** One tree's code, with another's test files in place of its own. */
  swapped(code: Tree, tests: Tree): Tree {
    return overlay(this.split(code).rest, this.of(tests));
  }
}
