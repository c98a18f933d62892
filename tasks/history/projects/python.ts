import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { globTest } from '../../../store/globs.js';
import { listed } from '../../wording.js';
import type { ProjectFiles } from '../recipe.js';
import type { Ecosystem } from './ecosystem.js';
import {
  below,
  isInside,
  manifestOf,
  ownPaths,
  SAMPLE_FOLDER,
  stringsIn,
  tableAt,
  textOf,
  vendoredFolders,
} from './files.js';
import { type Lock, readLock } from './python-locks.js';
import { groupRequirements, ownRequirements, requirementsFiles, testExtras } from './python-requirements.js';
import { quote } from './shell.js';

const TEST = /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests?)\.py$/;
const PYTEST_SETTINGS = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'pytest.ini', '.pytest.ini', 'pytest.toml'];
const SOURCE_FOLDERS = ['src', 'lib', 'python'];
const PIP = 'python -m pip install --disable-pip-version-check';
/** There is no `.git` to take a version from. A high one satisfies any plugin that depends on the project. */
const PRETEND_VERSION = 'export SETUPTOOLS_SCM_PRETEND_VERSION=999.0 PDM_BUILD_SCM_VERSION=999.0 PBR_VERSION=999.0.0';
/** pip writes the environment's path into each program's first line, and the next sandbox's home may be elsewhere. */
const RELOCATE = String.raw`import pathlib, sys; bin = pathlib.Path(sys.executable); [path.write_bytes(path.read_bytes().replace(b"#!" + bytes(bin), b"#!/usr/bin/env python", 1)) for path in bin.parent.iterdir() if path.is_file() and not path.is_symlink()]`;

export const python: Ecosystem = {
  name: 'Python',
  languages: ['Python'],
  marker: /^(?:pyproject\.toml|setup\.(?:py|cfg)|(?:pytest|tox)\.ini|(?:\w+[-_])?requirements(?:[-_.]\w+)?\.txt)$/,
  testFiles: ['test_*.py', '*_test.py', 'tests.py', 'test.py', 'conftest.py'],
  manifests: [
    'pyproject.toml',
    'setup.py',
    'setup.cfg',
    '*requirements*.txt',
    '**/requirements/*.txt',
    'uv.lock',
    'poetry.lock',
  ],
  hasTests: (files) => ownPaths(files).some((path) => TEST.test(path)),

  async includes(files, inner) {
    // The lock file of a workspace covers its members, and a manifest among the tests only serves them.
    if ((await readLock(files))?.folders.includes(inner)) return true;
    const own = below(files, inner);
    if (/(?:^|\/)tests?(?:\/|$)/.test(inner) || SAMPLE_FOLDER.test(inner)) return true;
    return !own.paths.includes('requirements.txt') && !(await isPackage(own));
  },

  async recipe(files, folder, separate = []) {
    // The root's is `~/.local`, whose programs are on PATH for a user's own test command too.
    const venv = `"$HOME"/${folder ? quote(`.venvs/${folder.replaceAll('/', '+')}`) : '.local'}`;
    const activate = `export PATH=${venv}/bin:"$PATH"`;
    const legacy = `${await textOf(files, 'setup.py')}\n${await textOf(files, 'setup.cfg')}`;
    const pyproject = await manifestOf(files, 'pyproject.toml', parse);
    const lock = await readLock(files);
    const setup = [`${interpreter(pyproject)} -m venv ${venv}`, activate, ...(await installs(files, legacy, lock))];
    const compiles = files.paths.includes('setup.py') && legacy.includes('ext_modules');
    if (compiles) setup.push(`${PIP} setuptools`);
    return {
      setup: [...setup, `python -c ${quote(RELOCATE)}`].join(' && '),
      tools: ['python', 'python3', 'pytest'],
      build: compiles ? `${activate}; ${PRETEND_VERSION}; python setup.py build_ext --inplace --force` : null,
      suites: [{ package: '', command: `${activate}; ${await pytest(files, lock, separate)}`, reports: [] }],
      leftOut: await outsideTestPaths(files, pyproject),
    };
  },
};

async function isPackage(files: ProjectFiles): Promise<boolean> {
  const declared = /^\[(?:project|build-system|tool\.poetry)\b/m.test(await textOf(files, 'pyproject.toml'));
  return declared || files.paths.includes('setup.py');
}

/** `python3`, unless the project needs a later version and one is installed. */
function interpreter(pyproject: Record<string, unknown>): string {
  const ranges = [
    tableAt(pyproject, 'project')['requires-python'],
    tableAt(pyproject, 'tool', 'poetry', 'dependencies').python,
  ];
  const least = Number(/(?:>=|==|~=|[~^]) *3\.(\d+)/.exec(stringsIn(ranges).join())?.[1] ?? 0);
  if (least < 9) return 'python3';
  const named = [0, 1, 2, 3, 4].map((step) => `python3.${least + step}`).join(' ');
  const suits = `"$python" -c 'import sys; sys.exit(sys.version_info < (3, ${least}))' 2>/dev/null`;
  const candidates = `python3 ${named} "$PYENV_ROOT"/versions/3.*/bin/python3 python3`;
  return `for python in ${candidates}; do if ${suits}; then break; fi; done && "$python"`;
}

async function installs(files: ProjectFiles, legacy: string, lock: Lock | null): Promise<string[]> {
  const pyproject = await manifestOf(files, 'pyproject.toml', parse);
  const members = await Promise.all(
    (lock?.folders ?? []).map(async (folder) => {
      const own = await manifestOf(files, `${folder}/pyproject.toml`, parse);
      return ['-e', withExtras(`./${folder}`, testExtras(own, '')), ...groupRequirements(own, '', true)];
    }),
  );
  const others = [
    // Beside a lock file these are exports of it, or are out of date.
    ...(lock ? [] : requirementsFiles(files.paths).flatMap((path) => ['-r', path])),
    ...members.flat(),
    ...groupRequirements(pyproject, legacy, lock !== null),
    'pytest',
  ];
  const packaged = await isPackage(files);
  const install = (program: string): string => {
    const pip = (...words: string[]): string => [program, ...[...words, ...others].map(quote)].join(' ');
    if (!packaged) return pip();
    const editable = pip('-e', withExtras('.', testExtras(pyproject, legacy)));
    // An application may list what it needs, and yet not be a package that builds.
    const listsNeeds = 'project' in pyproject || ownRequirements(pyproject).length > 0;
    return listsNeeds ? `{ ${editable} || ${pip(...ownRequirements(pyproject))}; }` : editable;
  };
  if (!lock) return [...(packaged ? [PRETEND_VERSION] : []), install(PIP)];

  // A lock file that has fallen behind its manifest is common in a history.
  const unlocked = `{ echo 'The locked versions could not be installed, so others are.'; ${install(PIP)}; }`;
  return [
    PRETEND_VERSION,
    'locked=$(mktemp)',
    `printf '%s\\n' ${lock.constraints.map(quote).join(' ')} > "$locked"`,
    `{ ${install(`${PIP} -c "$locked"`)} || ${unlocked}; }`,
  ];
}

function withExtras(folder: string, extras: string[]): string {
  return extras.length > 0 ? `${folder}[${extras.join(',')}]` : folder;
}

async function outsideTestPaths(files: ProjectFiles, pyproject: Record<string, unknown>): Promise<string[]> {
  const settings = tableAt(pyproject, 'tool', 'pytest');
  const inToml = stringsIn([settings.testpaths, tableAt(settings, 'ini_options').testpaths].flat());
  const inis = await Promise.all(['pytest.ini', 'tox.ini', 'setup.cfg'].map((path) => textOf(files, path)));
  const inIni = /^testpaths *=(.*(?:\n[ \t]+.*)*)/m.exec(inis.join('\n'))?.[1] ?? '';
  const places = (inToml.join(' ') || inIni).match(/\S+/g)?.map((place) => posix.join(place, '.')) ?? ['.'];
  if (places.includes('.')) return [];
  const isRun = globTest(places.map((place) => `/${place}`));
  const left = ownPaths(files).filter((path) => /(?:^|\/)test_[^/]*\.py$/.test(path) && !isRun(path, false));
  return left.length > 0 ? [`The tests in ${listed(left)} are not run: they are outside pytest's \`testpaths\`.`] : [];
}

async function pytest(files: ProjectFiles, lock: Lock | null, separate: string[]): Promise<string> {
  const { paths } = files;
  // The editable install names the workspace that `setup` ran in, and these come before it.
  const members = (lock?.folders ?? []).filter((folder) => /^[\w./-]+$/.test(folder));
  const roots = [...SOURCE_FOLDERS, ...members.flatMap((folder) => [`${folder}/src`, folder])].filter(
    (folder) =>
      !paths.includes(`${folder}/__init__.py`) && paths.some((path) => isInside(path, folder) && path.endsWith('.py')),
  );
  const settings = await Promise.all(PYTEST_SETTINGS.map((path) => textOf(files, path)));
  const hasTests = (folder: string): boolean => paths.some((path) => isInside(path, folder) && TEST.test(path));
  const namesItsFiles = settings.some((text) => text.includes('python_files'));
  return [
    `PYTHONPATH="${[...roots.map((folder) => `$PWD/${folder}`), '$PWD'].join(':')}"`,
    'python -m pytest --continue-on-collection-errors --maxfail=0',
    ...[...separate, ...vendoredFolders(files).filter(hasTests)].map((folder) => quote(`--ignore=${folder}`)),
    // unittest also finds the last two.
    ...(namesItsFiles ? [] : [`-o 'python_files=test_*.py *_test.py tests.py test.py'`]),
  ].join(' ');
}
