import { parse } from 'smol-toml';
import type { ProjectFiles } from '../recipe.js';
import type { Ecosystem } from './ecosystem.js';
import { manifestOf, textOf } from './files.js';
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
  marker: /^(?:pyproject\.toml|setup\.(?:py|cfg)|(?:pytest|tox)\.ini|(?:\w+[-_])?requirements(?:[-_.]\w+)?\.txt)$/,
  testFiles: ['test_*.py', '*_test.py', 'tests.py', 'test.py', 'conftest.py'],
  manifests: ['pyproject.toml', 'setup.py', 'setup.cfg', '*requirements*.txt', '**/requirements/*.txt'],
  hasTests: ({ paths }) => paths.some((path) => TEST.test(path)),

  async recipe(files, folder) {
    // The root's is `~/.local`, whose programs are on PATH for a user's own test command too.
    const venv = `"$HOME"/${folder ? quote(`.venvs/${folder.replaceAll('/', '+')}`) : '.local'}`;
    const activate = `export PATH=${venv}/bin:"$PATH"`;
    const legacy = `${await textOf(files, 'setup.py')}\n${await textOf(files, 'setup.cfg')}`;
    const setup = [`python3 -m venv ${venv}`, activate, ...(await installs(files, legacy))];
    const compiles = files.paths.includes('setup.py') && legacy.includes('ext_modules');
    if (compiles) setup.push(`${PIP} setuptools`);
    return {
      setup: [...setup, `python -c ${quote(RELOCATE)}`].join(' && '),
      tools: ['python', 'python3', 'pytest'],
      build: compiles ? `${activate}; ${PRETEND_VERSION}; python setup.py build_ext --inplace --force` : null,
      suites: [{ package: '', command: `${activate}; ${await pytest(files)}`, reports: [] }],
    };
  },
};

async function installs(files: ProjectFiles, legacy: string): Promise<string[]> {
  const pyproject = await manifestOf(files, 'pyproject.toml', parse);
  const others = [
    ...requirementsFiles(files.paths).flatMap((path) => ['-r', path]),
    ...groupRequirements(pyproject, legacy),
    'pytest',
  ];
  const pip = (...words: string[]): string => [PIP, ...[...words, ...others].map(quote)].join(' ');
  const declaresPackage = /^\[(?:project|build-system|tool\.poetry)\b/m.test(await textOf(files, 'pyproject.toml'));
  if (!declaresPackage && !files.paths.includes('setup.py')) return [pip()];

  const extras = testExtras(pyproject, legacy);
  const editable = pip('-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.');
  // An application may list what it needs, and yet not be a package that builds.
  const listsNeeds = 'project' in pyproject || ownRequirements(pyproject).length > 0;
  return [PRETEND_VERSION, listsNeeds ? `{ ${editable} || ${pip(...ownRequirements(pyproject))}; }` : editable];
}

async function pytest(files: ProjectFiles): Promise<string> {
  const { paths } = files;
  // The editable install names the workspace that `setup` ran in, and these come before it.
  const roots = SOURCE_FOLDERS.filter(
    (folder) =>
      !paths.includes(`${folder}/__init__.py`) &&
      paths.some((path) => path.startsWith(`${folder}/`) && path.endsWith('.py')),
  );
  const settings = await Promise.all(PYTEST_SETTINGS.map((path) => textOf(files, path)));
  const namesItsFiles = settings.some((text) => text.includes('python_files'));
  return [
    `PYTHONPATH="${[...roots.map((folder) => `$PWD/${folder}`), '$PWD'].join(':')}"`,
    'python -m pytest --continue-on-collection-errors --maxfail=0',
    // unittest also finds the last two.
    ...(namesItsFiles ? [] : [`-o 'python_files=test_*.py *_test.py tests.py test.py'`]),
  ].join(' ');
}
