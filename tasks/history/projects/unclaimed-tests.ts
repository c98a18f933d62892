import type { ProjectFiles } from '../recipe.js';
import { foldersWith, isInside, listed, ownPaths, SAMPLE_FOLDER } from './files.js';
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
export function unclaimedTests(files: ProjectFiles, projects: Project[], reported: Project[]): string[] {
  const paths = ownPaths(files).filter((path) => !reported.some(({ folder }) => isInside(path, folder)));
  return Object.entries(TESTS).flatMap(([language, pattern]) => {
    const owners = projects.filter(({ ecosystem }) => ecosystem.languages.includes(language));
    const samples = owners.flatMap(({ ecosystem }) =>
      // Go runs every module.
      language === 'Go' ? [] : foldersWith(files, ecosystem.marker).filter((folder) => SAMPLE_FOLDER.test(folder)),
    );
    const isRun = (path: string): boolean =>
      owners.some(({ folder }) => isInside(path, folder)) && !samples.some((folder) => isInside(path, folder));
    const left = paths.filter((path) => pattern.test(path) && !isRun(path));
    const sentence = (tests: string[], reason: string): string[] =>
      tests.length > 0 ? [`The ${language} tests in ${listed(tests)} are not run: ${reason}.`] : [];
    return [
      ...sentence(
        left.filter((path) => !SAMPLE_FOLDER.test(path)),
        'they are in no project that is run',
      ),
      ...sentence(
        left.filter((path) => SAMPLE_FOLDER.test(path)),
        'they belong to examples or documentation',
      ),
    ];
  });
}
