import { posix } from 'node:path';
import { listed } from '../../wording.js';
import type { ProjectFiles } from '../recipe.js';
import type { Ecosystem } from './ecosystem.js';
import { foldersWith, ownPaths, textOf } from './files.js';

// Java does not take its home folder from $HOME.
const MVN = 'mvn -B -Dmaven.repo.local="$HOME/.m2/repository"';
/** Plugins that would stop the build over its style, or for want of `.git`. */
const CHECKS = ['checkstyle', 'spotless.check', 'rat', 'license', 'enforcer', 'maven.gitcommitid', 'maven.buildNumber'];
const SKIPS = CHECKS.map((check) => `-D${check}.skip`).join(' ');
/** Without the first, a module's failing test would skip every module that depends on it. */
const TEST = `test -Dmaven.test.failure.ignore --fail-at-end ${SKIPS}`;

/**
 * Surefire fetches its provider only once it has a test to run, so `dependency:go-offline` is not enough. This starts
 * the tests in a copy, which keeps `target` out of the workspace. It then does so with one empty test class for each
 * module in place of the sources, since this commit may not compile, or have no tests yet.
 */
const SETUP = [
  'copy=$(mktemp -d) && cp -R . "$copy" && cd "$copy" || exit',
  `trap 'rm -rf "$copy"' EXIT`,
  `${MVN} -q ${TEST} -Dsurefire.timeout=1`,
  'fetched=$?',
  `find . -type f \\( -name '*.java' -o -name '*.class' \\) -exec rm {} +`,
  `find . -name pom.xml -exec sh -c 'tests=\${0%/*}/src/test/java; mkdir -p "$tests"; ` +
    `echo "public class EmptyTest { }" > "$tests/EmptyTest.java"' {} \\;`,
  `${MVN} -q ${TEST} -Dtest=EmptyTest -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false || exit $fetched`,
].join('; ');

export const maven: Ecosystem = {
  name: 'Maven',
  languages: ['JVM'],
  marker: /^pom\.xml$/,
  testFiles: ['**/src/test/'],
  manifests: ['pom.xml', '**/.mvn/extensions.xml', '**/.mvn/maven.config'],
  hasTests: ({ paths }) => paths.some((path) => /(?:^|\/)src\/test\/|Tests?\.java$/.test(path)),

  async includes(files, inner) {
    for (const folder of foldersWith(files, maven.marker)) {
      const pom = await textOf(files, posix.join(folder, 'pom.xml'));
      const modules = [...pom.matchAll(/<(?:module|subproject)>\s*([^<\s]+?)(?:\/pom\.xml|\/)?\s*</g)];
      if (modules.some(([, path = '']) => posix.join(folder, path) === inner)) return true;
    }
    return false;
  },

  recipe: (files) => ({
    leftOut: integrationTests(files),
    setup: `(${SETUP})`,
    tools: ['mvn'],
    build: `${MVN} --offline -q test-compile ${SKIPS}`,
    suites: [{ package: '', command: `${MVN} --offline ${TEST}`, reports: ['**/target/surefire-reports/TEST-*.xml'] }],
  }),
};

function integrationTests(files: ProjectFiles): string[] {
  const paths = ownPaths(files).filter((path) => /(?:^|\/)src\/test\/.*[a-z\d]IT(?:Case)?\.(?:java|kt)$/.test(path));
  return paths.length > 0
    ? [`The tests in ${listed(paths)} are not run: \`mvn test\` stops before integration tests.`]
    : [];
}
