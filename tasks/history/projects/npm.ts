import { listed } from '../../wording.js';
import type { Recipe } from '../recipe.js';
import type { Ecosystem } from './ecosystem.js';
import { isInside, ownPaths } from './files.js';
import { installCommand, managerOf } from './npm-install.js';
import { type Package, readPackage, workspacesOf } from './npm-packages.js';
import { testScriptOf } from './npm-script.js';
import { isTest, TEST_SCRIPTS, testsOf } from './npm-suites.js';
import { allOf, inFolder } from './shell.js';

const WITH_PROGRAMS = 'PATH="$PWD/node_modules/.bin:$PATH"';

const hasTestScript = ({ scripts }: Package): boolean => testScriptOf(scripts) !== undefined;

export const npm: Ecosystem = {
  name: 'npm',
  languages: ['JavaScript'],
  marker: /^package\.json$/,
  testFiles: [...TEST_SCRIPTS, '__tests__/', '__mocks__/', '__fixtures__/', '__snapshots__/', 'tap-snapshots/'],
  manifests: [
    ...['package.json', 'package-lock.json', 'npm-shrinkwrap.json', '.npmrc', '**/patches/*.patch'],
    ...['yarn.lock', '.yarnrc.yml', 'pnpm-lock.yaml', 'pnpm-workspace.yaml', 'bun.lock'],
  ],

  async hasTests(files) {
    const root = await readPackage(files, '');
    return [root, ...(await workspacesOf(root))].some(hasTestScript) || ownPaths(files).some(isTest);
  },

  async includes(files, inner) {
    const root = await readPackage(files, '');
    if ((await workspacesOf(root)).some(({ folder }) => folder === inner)) return true;
    // The tests of a package that has no script for them are left to the outer one's.
    return hasTestScript(root) && !hasTestScript(await readPackage(files, inner));
  },

  async recipe(files) {
    const root = await readPackage(files, '');
    const members = await workspacesOf(root);
    const built = (root.scripts.has('build') ? [root] : members).filter(({ scripts }) => scripts.has('build'));
    return {
      setup: await installCommand(root, members),
      tools: [...new Set(['npm', 'npx', 'node', managerOf(root).manager])],
      build: allOf(built.map(({ folder }) => inFolder(folder, 'npm run build'))),
      ...(await suitesOf(root, members)),
    };
  },
};

async function suitesOf(root: Package, members: Package[]): Promise<Pick<Recipe, 'suites' | 'leftOut'>> {
  const { hasRunner } = await testsOf(root, root);
  // With no runner at the root, nothing else would run the tests of a package that has no script.
  const tested = members.filter((own) => hasTestScript(own) || (!hasRunner && own.files.paths.some(isTest)));
  const isLeftOver = (path: string): boolean => isTest(path) && !tested.some(({ folder }) => isInside(path, folder));
  const leftOver = ownPaths(root.files).filter(isLeftOver);
  const includesRoot = tested.length === 0 || (hasRunner && leftOver.length > 0);

  const packages = await Promise.all(
    (includesRoot ? [root, ...tested] : tested).map(async (own) => ({ ...own, ...(await testsOf(own, root)) })),
  );
  return {
    suites: packages.flatMap(({ folder, name, commands }) =>
      commands.map((command) => ({
        package: folder && name,
        command: `export CI=true ${WITH_PROGRAMS}; ${inFolder(folder, folder ? `${WITH_PROGRAMS}; ${command}` : command)}`,
        reports: [],
      })),
    ),
    leftOut: [
      ...packages.flatMap(({ folder, leftOut }) =>
        leftOut.map((sentence) => (folder ? `In ${folder}: ${sentence}` : sentence)),
      ),
      ...(includesRoot || leftOver.length === 0
        ? []
        : [`The tests in ${listed(leftOver)} are not run: they are in no workspace.`]),
    ],
  };
}
