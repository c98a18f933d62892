import { globTest } from '../../store/globs.js';
import { splitter, type Split, type Tree } from '../../store/tree.js';
import { cargoRules } from './cargo.js';
import { goRules } from './go.js';
import { mavenRules } from './maven.js';
import { nodeRules } from './node.js';
import { pythonRules } from './python.js';

export const LANGUAGES = [pythonRules, nodeRules, goRules, cargoRules, mavenRules];

/** Folders that hold runner files. A link by such a name would bring them in from a path that is not protected. */
const RUNNER_LINKS =
  /(^|\/)(\.cargo|node_modules(\/\.bin)?|site-packages(\/(_?pytest|pluggy))?|[^/]*\.(dist|egg)-info|META-INF(\/services)?)$/;

/** Makes a function that splits off the runners' files, and those that the globs match. */
export function protectedSplitter(globs: readonly string[] = []): (tree: Tree) => Split {
  const matches = globTest([...globs, ...LANGUAGES.flatMap(({ runnerFiles }) => runnerFiles)]);
  // A link may lead to a folder, so it counts as one too.
  return splitter(
    (path, isFolder, { kind }) =>
      matches(path, isFolder) || (kind === 'link' && (matches(path, true) || RUNNER_LINKS.test(path))),
  );
}
