import { leavesOf, nodeAt, type Tree } from '../../store/tree.js';
import type { Ecosystem, Repair, Workspace } from './ecosystem.js';
import { foldersAbove, INSTALLED, stemOf, TEST_FOLDER } from './paths.js';
import { INI_FORMAT, settingsIn, TOML_FORMAT } from './settings.js';

const TEST_FILE = /(^|\/)(test_[^/]*\.py|[^/]*_test\.py|tests?\.py)$/;
const STAND_IN = /^(.*?\/)(?:_?pytest|pluggy|unittest)(?:\.pyc?$|\/)/;
const PROJECT_FILES = ['pyproject.toml', 'setup.py'];
const CONFIG_FILES = ['pytest.ini', '.pytest.ini', 'pytest.toml', '.pytest.toml'];
const CONFIG_SECTION = /^\[(tool[.:])?pytest\b/m;

export const python: Ecosystem = {
  runnerFiles: [
    ...['conftest.py', 'sitecustomize.py', 'usercustomize.py', 'sitecustomize/', 'usercustomize/'],
    ...[...CONFIG_FILES, '**/site-packages/*.pth'],
    ...['pytest', '_pytest', 'pluggy', 'unittest'].flatMap((name) => [`/${name}.py`, `/${name}.pyc`, `/${name}/`]),
    ...['pytest', '_pytest', 'pluggy'].map((name) => `**/site-packages/${name}/**/*.py`),
  ],
  isRunnerFile(path, { commands }) {
    const folder = STAND_IN.exec(path)?.[1]?.slice(0, -1);
    const importPath = [...commands.matchAll(/PYTHONPATH=(\S+)/g)].flatMap(([, list = '']) => list.split(':'));
    const names = importPath.map((entry) => entry.replace(/["']|\$\{?PWD\}?\/|^\.\/|\/$/g, ''));
    return folder !== undefined && ['src', ...names].includes(folder);
  },
  isTest: (path) => TEST_FILE.test(path),
  runnerHook: /^(pytest_plugins\b|def pytest_)|\b_pytest\b/m,
  modules: {
    path: /\.py$/,
    declaresTests: /^\s*(async )?def test|^class Test|^assert |^(import|from) (pytest|unittest)\b/m,
    importsOf: (_, text) =>
      (text.match(/^\s*(from|import) [^(\n]*(\([^)]*\))?|["'][\w./:]*test[\w./:]*["']/gm) ?? []).flatMap(
        (statement) => statement.match(/\w+/g) ?? [],
      ),
    isAmong(path, imports, importer, { snapshot }) {
      const name = path.endsWith('/__init__.py') ? path.split('/').at(-2) : stemOf(path);
      const folder = TEST_FOLDER.exec(path)?.[2];
      if (!imports.has(name ?? '')) return false;
      if (folder === undefined || imports.has(folder)) return true;
      // pytest puts a test's folder first on the import path, where a module would stand in for the real one.
      const isElsewhere = ['', 'src/'].some(
        (root) => nodeAt(snapshot, `${root}${name}.py`) ?? nodeAt(snapshot, root + name),
      );
      return !isElsewhere && foldersAbove(importer)[0] === foldersAbove(path)[0];
    },
    defines: /^(def|class|async def) /m,
    notATest: '__test__ = False',
  },
  sharedFiles: [
    {
      // pytest runs the examples in a text file of this name.
      path: /(^|\/)test[^/]*\.txt$/,
      holdsTests: true,
      overrule: ({ own, start, gold }) => (gold === start && /^\s*>>> /m.test(own + start) ? start : own),
    },
    {
      path: /(^|\/)pyproject\.toml$/,
      outlivesRemoval: true,
      overrule: settingsIn(TOML_FORMAT, () => [
        ['tool', 'pytest'],
        ['tool', 'tox'],
        ['project', 'entry-points', 'pytest11'],
        ['tool', 'poetry', 'plugins', 'pytest11'],
      ]),
    },
    {
      path: /(^|\/)(setup\.cfg|tox\.ini)$/,
      outlivesRemoval: true,
      overrule: settingsIn(INI_FORMAT, () => [
        ['pytest'],
        ['tool:pytest'],
        ['testenv', 'commands'],
        ['options.entry_points', 'pytest11'],
      ]),
    },
    { path: /(-info|EGG-INFO)\/entry_points\.txt$/i, overrule: settingsIn(INI_FORMAT, () => [['pytest11']]) },
  ],
  repair: pinRootFolders,
};

/** pytest names tests from the nearest project file. An empty `pytest.ini` outranks one that the agent added. */
async function pinRootFolders(changed: readonly string[], workspace: Workspace): Promise<Repair> {
  const { snapshot, given, goldPaths } = workspace;
  const repair: Repair = { files: new Map(), attempts: [] };
  if (!changed.some((path) => PROJECT_FILES.some((name) => path.endsWith(name)))) return repair;
  const tests = [...leavesOf(given)].filter(([path]) => TEST_FILE.test(path) && !INSTALLED.test(path));
  const has = (tree: Tree, path: string): boolean => nodeAt(tree, path) !== undefined;
  for (const folders of new Map(tests.map(([path]) => [foldersAbove(path)[0], foldersAbove(path)])).values()) {
    const rootBy = (exists: (path: string) => boolean): string =>
      PROJECT_FILES.flatMap((name) => folders.filter((folder) => exists(folder + name)))[0] ??
      workingFolder(folders, workspace.commands);
    const root = rootBy((path) => has(given, path) || (goldPaths.has(path) && has(snapshot, path)));
    const moved = rootBy((path) => has(snapshot, path));
    if (moved === root || (await isConfigured(folders, workspace))) continue;
    repair.files.set(`${root}pytest.ini`, '[pytest]\n');
  }
  return repair;
}

function workingFolder(folders: string[], commands: string): string {
  const entered = [...commands.matchAll(/\bcd +["']?(?:\.\/)?([\w./-]*[\w-])/g)].map(([, folder]) => `${folder}/`);
  return folders.find((folder) => entered.includes(folder)) ?? '';
}

async function isConfigured(folders: string[], workspace: Workspace): Promise<boolean> {
  for (const folder of folders) {
    if (CONFIG_FILES.some((name) => nodeAt(workspace.snapshot, folder + name))) return true;
    for (const name of ['pyproject.toml', 'tox.ini', 'setup.cfg'])
      if (CONFIG_SECTION.test(await workspace.read(workspace.snapshot, folder + name))) return true;
  }
  return false;
}
