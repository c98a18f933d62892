import { leavesOf, type Tree } from '../../store/tree.js';
import type { Recipe } from '../../tasks/history/recipe.js';
import type { EventOf } from '../../traces/events.js';
import { listed } from '../../traces/printable.js';
import type { TestFiles } from '../history/test-files.js';

export type Recognition = Omit<EventOf<'recognised'>, 'type'>;

/** How a commit is tested, and each part of it that is not. */
export function recognitionOf(
  tree: Tree,
  { setup, build, suites, leftOut = [] }: Recipe,
  testFiles: TestFiles,
): Recognition {
  const submodules = [...emptyFolders(tree, '')];
  const hasTestFiles =
    testFiles.of(tree).entries.size > 0 || [...leavesOf(tree)].some(([path]) => path.endsWith('.rs'));
  return {
    setup,
    build,
    suites: suites.map((suite) => ({ package: suite.package, command: suite.command })),
    leftOut: [
      ...leftOut,
      ...(submodules.length > 0 ? [`Submodules are tested as empty folders: ${listed(submodules)}.`] : []),
      ...(hasTestFiles
        ? []
        : ['No test file was found, so a rewritten test cannot be seen. Name them with --test-files.']),
    ],
  };
}

/** git holds no other empty folder than a submodule. */
function* emptyFolders(tree: Tree, prefix: string): Generator<string> {
  for (const [name, node] of tree.entries) {
    if (node.kind !== 'folder') continue;
    if (node.entries.size === 0) yield prefix + name;
    yield* emptyFolders(node, `${prefix}${name}/`);
  }
}
