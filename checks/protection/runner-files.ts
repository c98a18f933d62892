import { globTest } from '../../store/globs.js';
import { splitter, type Split, type Tree } from '../../store/tree.js';
import { cargo } from './cargo.js';
import { go } from './go.js';
import { maven } from './maven.js';
import { node } from './node.js';
import { python } from './python.js';

export const ECOSYSTEMS = [python, node, go, cargo, maven];

/** Folders that hold runner files. A link by such a name would bring them in from a path that is not protected. */
const RUNNER_LINKS =
  /(^|\/)(\.cargo|node_modules(\/\.bin)?|site-packages(\/(_?pytest|pluggy))?|[^/]*\.(dist|egg)-info|META-INF(\/services)?)$/;

/** Makes a function that splits off the runners' files, and those that the globs match. */
export function protectedSplitter(globs: readonly string[] = []): (tree: Tree) => Split {
  const matches = globTest([...globs, ...ECOSYSTEMS.flatMap(({ runnerFiles }) => runnerFiles)]);
  // A link may lead to a folder, so it counts as one too.
  return splitter(
    (path, isFolder, { kind }) =>
      matches(path, isFolder) || (kind === 'link' && (matches(path, true) || RUNNER_LINKS.test(path))),
  );
}
