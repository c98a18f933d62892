import type { Blobs } from '../../store/blobs.js';
import { leavesOf, nodeAt, type FileNode, type Tree } from '../../store/tree.js';
import { GRADLE_HOME } from './projects/gradle.js';
import { recognise } from './projects/index.js';
import type { Recipe, Suite } from './recipe.js';

/** What a user gave. A command that is `null` is recognised, and an empty one is not run. */
interface UserCommands {
  test: string | null;
  setup: string | null;
  build: string | null;
  reports: string[];
  hasMounts: boolean;
}

/** The recipe that is recognised in a project's files, with the user's own commands in its place. */
export async function chooseRecipe(project: Tree, blobs: Blobs, given: UserCommands): Promise<Recipe> {
  const { test, setup, build, reports } = given;
  const paths = [...leavesOf(project)].flatMap(([path, { kind }]) => (kind === 'file' ? [path] : []));
  const read = async (path: string): Promise<string> =>
    (await blobs.get((nodeAt(project, path) as FileNode).blob)).toString();
  const found: Recipe = (await recognise({ paths, read })) ?? { setup: null, tools: [], build: null, suites: [] };

  // A user's command gets the recognised setup if it calls a program that needs it, and brings no tools of its own.
  const words = test?.split(/[\s;&|()='"]+/) ?? [];
  const bringsTools = given.hasMounts || words.some((word) => /^\/(?!dev\/)/.test(word));
  const needsSetup = test === null || (!bringsTools && words.some((word) => found.tools.includes(word)));
  const suites = test === null ? found.suites : [ownSuite(test, words, found)];
  return {
    setup: (setup ?? (needsSetup ? found.setup : null)) || null,
    tools: found.tools,
    ...(test === null && found.leftOut?.length && { leftOut: found.leftOut }),
    build: (build ?? (test === null ? found.build : null)) || null,
    suites: suites.map((suite) => (reports.length > 0 ? { ...suite, reports } : suite)),
  };
}

/** Maven and Gradle report to files of their own, which the recognised suite names. */
function ownSuite(test: string, words: readonly string[], { suites }: Recipe): Suite {
  const tool = ['mvn', 'gradle'].find((name) => words.some((word) => word.includes(name)));
  const reports = suites.find(({ command }) => tool && command.includes(tool))?.reports ?? [];
  const usesGradle = tool === 'gradle' && reports.length > 0;
  return { package: '', command: usesGradle ? `${GRADLE_HOME}; ${test}` : test, reports };
}
