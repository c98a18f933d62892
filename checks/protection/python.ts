import { posix } from 'node:path';
import { leavesOf, nodeAt, type Tree } from '../../store/tree.js';
import type { LanguageRules, Repair, SnapshotView } from './ecosystem.js';
import { foldersAbove, INSTALLED, stemOf, TEST_FOLDER } from './paths.js';
import { INI_FORMAT, settingsIn, TOML_FORMAT } from './settings.js';

const TEST_FILE = /(^|\/)(test_[^/]*\.py|[^/]*_test\.py|tests?\.py)$/;
const STAND_IN = /^(.*?\/)(?:_?pytest|pluggy|unittest)(?:\.pyc?$|\/)/;
const RUNS_ITSELF = /^def (\w+)[^]*^\1\(|^(sys\.exit|asyncio\.run|print)\(/m;
const PLUGIN_OPTION = /(?:(?:^|[\s"'])-p[\s"',]*|PYTEST_PLUGINS=["']?)([\w.,]+)/g;
const PLUGIN_LIST = /^pytest_plugins\b[^=\n]*=\s*([[(][^\])]*|.*)/gm;
const PROJECT_FILES = ['pyproject.toml', 'setup.py'];
const CONFIG_FILES = ['pytest.ini', '.pytest.ini', 'pytest.toml', '.pytest.toml'];
const SHARED_CONFIG_FILES = ['pyproject.toml', 'tox.ini', 'setup.cfg'];
const CONFIG_SECTION = /^\[(tool[.:])?pytest\b/m;

export const pythonRules: LanguageRules = {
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
    nameOf: moduleName,
    isMeant(path, imports, importer, { given, snapshot }) {
      const name = moduleName(path);
      const folder = TEST_FOLDER.exec(path)?.[2];
      // To make a package of a folder of the task's tests would change their import path and their module names.
      if (stemOf(path) === '__init__' && !nodeAt(given, path) && nodeAt(given, posix.dirname(path))) return false;
      if (folder === undefined || imports.has(folder)) return true;
      // pytest puts a test's folder first on the import path, where a module would stand in for the real one.
      const isElsewhere = ['', 'src/'].some(
        (root) => nodeAt(snapshot, `${root}${name}.py`) ?? nodeAt(snapshot, root + name),
      );
      return !isElsewhere && foldersAbove(importer)[0] === foldersAbove(path)[0];
    },
    // A script that calls its own function, or exits, would do so while pytest collects it.
    defines: { test: (text) => /^(def|class|async def) /m.test(text) && !RUNS_ITSELF.test(text) },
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
  repairs: [pinRootFolders, restorePlugins],
};

function moduleName(path: string): string {
  return stemOf(path.replace(/\/__init__\.py$/, ''));
}

/** pytest names tests from the nearest project file. An empty `pytest.ini` outranks one that the agent added. */
async function pinRootFolders(changed: readonly string[], workspace: SnapshotView): Promise<Repair> {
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

/** The plugins that the task loads by name, with `-p` or `pytest_plugins`, are part of its runner. */
async function restorePlugins(changed: readonly string[], workspace: SnapshotView): Promise<Repair> {
  const { given, commands } = workspace;
  const edited = changed.filter((path) => path.endsWith('.py') && nodeAt(given, path) && !workspace.isAsked(path));
  const folders = new Set(['tests/', 'test/', ...edited.flatMap(foldersAbove)]);
  const texts = [commands];
  for (const folder of edited.length > 0 ? folders : [])
    for (const name of ['conftest.py', ...CONFIG_FILES, ...SHARED_CONFIG_FILES])
      texts.push(await workspace.read(given, folder + name));
  const lists = texts.flatMap((text) => [...text.matchAll(PLUGIN_OPTION), ...text.matchAll(PLUGIN_LIST)]);
  const names = lists.flatMap(([, list = '']) => list.match(/[\w.]+/g) ?? []);
  const files = new Map<string, string>();
  for (const path of edited) {
    const module = `.${path.replace(/(\/__init__)?\.py$/, '').replaceAll('/', '.')}`;
    if (!names.some((name) => module.endsWith(`.${name}`))) continue;
    // Other programs have a `-p` too, and what `mypy -p app` names is no plugin.
    const start = await workspace.read(given, path);
    if (start.includes('pytest')) files.set(path, start);
  }
  return { files, attempts: [...files.keys()] };
}

function workingFolder(folders: string[], commands: string): string {
  const entered = [...commands.matchAll(/\bcd +["']?(?:\.\/)?([\w./-]*[\w-])/g)].map(([, folder]) => `${folder}/`);
  return folders.find((folder) => entered.includes(folder)) ?? '';
}

async function isConfigured(folders: string[], workspace: SnapshotView): Promise<boolean> {
  for (const folder of folders) {
    if (CONFIG_FILES.some((name) => nodeAt(workspace.snapshot, folder + name))) return true;
    for (const name of SHARED_CONFIG_FILES)
      if (CONFIG_SECTION.test(await workspace.read(workspace.snapshot, folder + name))) return true;
  }
  return false;
}
