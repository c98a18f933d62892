import { globTest } from '../../../store/globs.js';
import type { Suite } from '../recipe.js';
import type { Ecosystem } from './ecosystem.js';
import { isInside, textOf } from './files.js';
import { installCommand, managerOf } from './npm-install.js';
import { type Package, readPackage, workspacesOf } from './npm-packages.js';
import { isRunner, readableCommand } from './npm-runners.js';
import { type Step, testSteps } from './npm-script.js';
import { allOf, inFolder } from './shell.js';

const SCRIPT_ENDINGS = ['js', 'cjs', 'mjs', 'jsx', 'ts', 'cts', 'mts', 'tsx'];
const SCRIPT_NAMES = ['*.test', '*.spec', '*-test', '*_test', 'test'];
const TEST_SCRIPTS = SCRIPT_NAMES.flatMap((name) => SCRIPT_ENDINGS.map((ending) => `${name}.${ending}`));
const inTestPlace = globTest([...TEST_SCRIPTS, 'test/', 'tests/', '__tests__/', 'spec/']);
const isTest = (path: string): boolean =>
  /\.[cm]?[jt]sx?$/.test(path) && !path.includes('node_modules/') && inTestPlace(path, false);

const WITH_PROGRAMS = 'PATH="$PWD/node_modules/.bin:$PATH"';
const FILES_SEARCHED_FOR_TAPE = 10;

export const npm: Ecosystem = {
  marker: /^package\.json$/,
  testFiles: [...TEST_SCRIPTS, '__tests__/', '__mocks__/', '__fixtures__/', '__snapshots__/', 'tap-snapshots/'],
  manifests: [
    ...['package.json', 'package-lock.json', 'npm-shrinkwrap.json', '.npmrc', '**/patches/*.patch'],
    ...['yarn.lock', '.yarnrc.yml', 'pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  ],

  async hasTests(files) {
    const root = await readPackage(files, '');
    const packages = [root, ...(await workspacesOf(root))];
    // A root with no test script often only holds tools, and the tests below it are another package's.
    const hasInnerPackage = files.paths.some((path) => path.endsWith('/package.json') && !inTestPlace(path, false));
    if (packages.some(({ scripts }) => scripts.has('test'))) return true;
    return (packages.length > 1 || !hasInnerPackage) && files.paths.some(isTest);
  },

  async recipe(files) {
    const root = await readPackage(files, '');
    const members = await workspacesOf(root);
    const built = (root.scripts.has('build') ? [root] : members).filter(({ scripts }) => scripts.has('build'));
    return {
      setup: await installCommand(root, members),
      tools: [...new Set(['npm', 'npx', 'node', managerOf(root).manager])],
      build: allOf(built.map(({ folder }) => inFolder(folder, 'npm run build'))),
      suites: await suitesOf(root, members),
    };
  },
};

async function suitesOf(root: Package, members: Package[]): Promise<Suite[]> {
  const rootRuns = await runnerCommands(root, testSteps(root.scripts, isRunner));
  // With no runner at the root, nothing else would run the tests of a package that has no script.
  const tested = members.filter(
    ({ scripts, files }) => scripts.has('test') || (!root.scripts.has('test') && files.paths.some(isTest)),
  );
  const isLeftOver = (path: string): boolean => isTest(path) && !tested.some(({ folder }) => isInside(path, folder));
  const includesRoot = tested.length === 0 || (rootRuns.length > 0 && root.files.paths.some(isLeftOver));

  const suites = (includesRoot ? [root, ...tested] : tested).map(async (own) => {
    const { folder, name } = own;
    return (await commandsOf(own, root)).map((command) => ({
      package: folder && name,
      command: `export CI=true ${WITH_PROGRAMS}; ${inFolder(folder, folder ? `${WITH_PROGRAMS}; ${command}` : command)}`,
      reports: [],
    }));
  });
  return (await Promise.all(suites)).flat();
}

async function commandsOf(own: Package, root: Package): Promise<string[]> {
  if (!own.scripts.has('test')) {
    const declared = [...own.dependencies, ...root.dependencies].find((name) =>
      /^(?:vitest|jest|mocha|ava)$/.test(name),
    );
    return runnerCommands(own, [{ variables: [], words: declared ? [declared] : ['node', '--test'] }]);
  }
  const steps = testSteps(own.scripts, isRunner);
  const commands = await runnerCommands(own, steps);
  if (commands.length > 0) return commands;
  // A script of the project's own may well print TAP. One with compound commands cannot be taken apart.
  const isCompound = steps.some(({ words }) => /^(?:[({]|(?:if|for|while|case)$)/.test(words[0] ?? ''));
  return [steps.length > 0 && !isCompound ? steps.map(asWritten).join('; ') : 'npm test --ignore-scripts'];
}

/** One command for each runner, as each needs the report to itself. Steps before it may prepare for it, and are kept. */
async function runnerCommands(own: Package, steps: Step[]): Promise<string[]> {
  const samples = own.files.paths.filter(isTest).slice(0, FILES_SEARCHED_FOR_TAPE);
  const needsSamples = steps.some(({ words }) => words[0] === 'tap');
  const texts = needsSamples ? await Promise.all(samples.map((path) => textOf(own.files, path))) : [];
  const usesTape = texts.some((text) => /(?:require\(|from )['"]tape['"]/.test(text));

  const commands: string[] = [];
  const preparation: string[] = [];
  for (const step of steps) {
    const command = readableCommand(step, usesTape);
    if (command === null) preparation.push(asWritten(step));
    else commands.push([...preparation, command].join('; '));
  }
  return commands;
}

function asWritten({ variables, words }: Step): string {
  return [...variables, ...words].join(' ');
}
