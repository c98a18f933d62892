import { posix } from 'node:path';
import { listed } from '../../wording.js';
import type { ProjectFiles } from '../recipe.js';
import { foldersWith, isInside, ownPaths, SAMPLE_FOLDER } from './files.js';
import type { Project } from './find-projects.js';

/** The usual paths of each language's test files. */
const TESTS: Record<string, RegExp> = {
  JavaScript: /[._-](?:test|spec)\.[cm]?[jt]sx?$|(?:^|\/)(?:test|(?:tests?|__tests__)\/[^/]+)\.[cm]?[jt]s$/,
  Python: /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests)\.py$/,
  Go: /_test\.go$/,
  Rust: /(?:^|\/)tests(?:\/[^/]+)?\.rs$/,
  JVM: /(?:Tests?|Spec|Suite)\.(?:java|kt|groovy|scala)$/,
  'C or C++': /(?:^|\/)(?:tests?\/[^/]+|tests?(?:[-_][^/]+)?|[^/]+[-_](?:unit)?tests?)\.(?:c|cc|cpp|cxx)$/,
  Ruby: /_(?:spec|test)\.rb$/,
  PHP: /Test\.php$/,
  '.NET': /Tests?\.(?:cs|fs|vb)$/,
  Swift: /Tests?\.swift$/,
  Elixir: /_test\.exs$/,
  Dart: /_test\.dart$/,
  Clojure: /_test\.clj[cs]?$/,
  Haskell: /Spec\.hs$/,
  Lua: /_spec\.lua$/,
  Perl: /(?:^|\/)t\/[^/]+\.t$/,
  shell: /\.bats$|(?:^|\/)(?:[^/]+[-_.]test|tests?\/test[-_][^/]+)\.sh$/,
};

/** Sentences on the test files that belong to none of the projects that are run, nor to those reported already. */
export async function unclaimedTests(files: ProjectFiles, projects: Project[], reported: Project[]): Promise<string[]> {
  const paths = ownPaths(files).filter((path) => !reported.some(({ folder }) => isInside(path, folder)));
  const sentences = Object.entries(TESTS).map(async ([language, pattern]) => {
    const owners = projects.filter(({ ecosystem }) => ecosystem.languages.includes(language));
    const samples = (await Promise.all(owners.map(separateSamples))).flat();
    const isRun = (path: string): boolean =>
      owners.some(({ folder }) => isInside(path, folder)) && !samples.some((folder) => isInside(path, folder));
    const left = paths.filter((path) => pattern.test(path) && !isRun(path));
    const inSamples = left.filter((path) => SAMPLE_FOLDER.test(path));
    const elsewhere = left.filter((path) => !SAMPLE_FOLDER.test(path));
    const sentence = (tests: string[], reason: string): string[] =>
      tests.length > 0 ? [`The ${language} tests in ${listed(tests)} are not run: ${reason}.`] : [];
    return [
      ...sentence(elsewhere, 'they are in no project that is run'),
      ...sentence(inSamples, 'they belong to examples or documentation'),
    ];
  });
  return (await Promise.all(sentences)).flat();
}

/** The examples below a project that have a manifest of their own, and are no part of its build. */
async function separateSamples({ ecosystem, folder, files }: Project): Promise<string[]> {
  const samples = foldersWith(files, ecosystem.marker).filter((inner) => SAMPLE_FOLDER.test(inner));
  const included = await Promise.all(samples.map(async (inner) => ecosystem.includes(files, inner)));
  return samples.filter((_, index) => !included[index]).map((inner) => posix.join(folder, inner));
}
