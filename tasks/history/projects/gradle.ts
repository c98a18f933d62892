import { listed } from '../../wording.js';
import type { ProjectFiles } from '../recipe.js';
import type { Ecosystem } from './ecosystem.js';
import { ownPaths, textOf } from './files.js';
import { inHome, quote } from './shell.js';

/**
 * Keeps every test task going and reporting, and adds a task that downloads dependencies without compiling anything.
 * Only the class paths that tests need must resolve.
 */
const INIT_SCRIPT = `
allprojects { module ->
  module.afterEvaluate {
    module.tasks.withType(Test).configureEach { test ->
      test.ignoreFailures = true; test.failFast = false;
      test.outputs.upToDateWhen { false }; test.outputs.cacheIf { false }
    }
  };
  module.tasks.register("fetchForTests") { task ->
    task.doLast {
      module.configurations.findAll { it.canBeResolved }.each { paths ->
        try {
          paths.incoming.artifactView { view ->
            view.componentFilter { it instanceof org.gradle.api.artifacts.component.ModuleComponentIdentifier }
          }.files.files
        } catch (Exception fault) { if (paths.name ==~ /test(Compile|Runtime)Classpath/) throw fault }
      }
    }
  }
}`
  .replace(/\s*\n\s*/g, ' ')
  .trim();

const OPTIONS = [
  '--no-daemon --console=plain --continue -I "$GRADLE_USER_HOME/for-tests.gradle"',
  '-Dorg.gradle.configuration-cache=false -Dorg.gradle.unsafe.configuration-cache=false -Dorg.gradle.configureondemand=false',
].join(' ');
/** Java does not take its home folder from $HOME. */
export const GRADLE_HOME = 'export GRADLE_USER_HOME="$HOME/.gradle"';
const SETTINGS = ['settings.gradle', 'settings.gradle.kts'];
const SOURCE_SET = /(?:^|\/)src\/(test|\w+Tests?|\w+-tests?)\//;

export const gradle: Ecosystem = {
  name: 'Gradle',
  languages: ['JVM'],
  marker: /^(?:build|settings)\.gradle(?:\.kts)?$/,
  testFiles: ['**/src/test/', '**/src/*Test/', '**/src/testFixtures/'],
  manifests: [
    '*.gradle',
    '*.gradle.kts',
    'gradle.properties',
    'gradle-wrapper.properties',
    '*.versions.toml',
    'gradle.lockfile',
  ],
  hasTests: ({ paths }) => paths.some((path) => SOURCE_SET.test(path) || /Tests?\.(?:java|kt|groovy)$/.test(path)),

  async includes(files, inner) {
    const hasSettings = SETTINGS.some((name) => files.paths.includes(`${inner}/${name}`));
    if (!hasSettings || /(?:^|\/)(?:buildSrc|build-logic)$/.test(inner)) return true;
    // The tests of a build that `includeBuild` names are not run by the outer one.
    const settings = (await Promise.all(SETTINGS.map((name) => textOf(files, name)))).join('\n');
    const lists = settings.match(/^\s*include\b[\s(]*(?:['"][^'"]*['"][\s,]*)+/gm) ?? [];
    return lists.some((list) => list.split(/['"]:?/).includes(inner.replaceAll('/', ':')));
  },

  recipe(files, folder) {
    const hasWrapper = ['gradlew', 'gradle/wrapper/gradle-wrapper.jar'].every((path) => files.paths.includes(path));
    // The wrapper downloads Gradle. Where it cannot, `setup` leaves this file, and the installed Gradle is used.
    const noWrapper = inHome('.gradle/no-wrapper', folder);
    // The script may have been saved with CRLF, and Git may not know that it is a program.
    const wrapper = `sh -c "$(tr -d '\\r' < gradlew)" ./gradlew`;
    const program = hasWrapper ? `if [ -e ${noWrapper} ]; then gradle "$@"; else ${wrapper} "$@"; fi` : 'gradle "$@"';
    const start = `${GRADLE_HOME}; run_gradle() { ${program}; }`;
    const { test, compile, others } = tasksOf(files);
    const setup = [
      start,
      'mkdir -p "$GRADLE_USER_HOME/no-wrapper"',
      `printf %s ${quote(INIT_SCRIPT)} > "$GRADLE_USER_HOME/for-tests.gradle"`,
      // A copy keeps `build` and `.gradle` out of the workspace.
      'copy=$(mktemp -d) && cp -R . "$copy" && cd "$copy" || exit',
      `trap 'rm -rf "$copy"' EXIT`,
      ...(hasWrapper ? [`run_gradle --version || : > ${noWrapper}`] : []),
      // Compilers are fetched only when they are used. This commit may not compile, which is no fault of the setup.
      `run_gradle ${OPTIONS} fetchForTests ${compile} || run_gradle ${OPTIONS} fetchForTests`,
    ];
    const offline = (task: string): string => `${start}; run_gradle ${OPTIONS} --offline ${task}`;
    return {
      setup: `(${setup.join('; ')})`,
      tools: ['gradle', './gradlew'],
      build: offline(compile),
      suites: [{ package: '', command: offline(test), reports: ['**/build/test-results/**/TEST-*.xml'] }],
      leftOut:
        others.length > 0 ? [`The tests in ${listed(others)} are not run: only Gradle's task \`${test}\` is.`] : [],
    };
  },
};

/** The tasks that compile and run the tests, and the source sets that they leave out. */
function tasksOf(files: ProjectFiles): { test: string; compile: string; others: string[] } {
  const sets = new Set(ownPaths(files).flatMap((path) => SOURCE_SET.exec(path)?.[1] ?? []));
  const isMultiplatform = !sets.has('test') && (sets.has('commonTest') || sets.has('jvmTest'));
  const test = isMultiplatform ? 'jvmTest' : 'test';
  const others = [...sets].filter((name) => name !== test && !(isMultiplatform && name === 'commonTest'));
  const isAndroid = files.paths.some((path) => path.endsWith('src/main/AndroidManifest.xml'));
  const compile = isAndroid && !isMultiplatform ? 'compileDebugUnitTestSources' : `${test}Classes`;
  return { test, compile, others: others.map((name) => `src/${name}`) };
}
