import { below, foldersWith, SAMPLE_FOLDER, textOf } from '../../../tasks/history/projects/files.js';
import { managerOf } from '../../../tasks/history/projects/npm-install.js';
import { readPackage } from '../../../tasks/history/projects/npm-packages.js';
import { python } from '../../../tasks/history/projects/python.js';
import type { ProjectFiles } from '../../../tasks/history/recipe.js';

const MOST_PROJECTS_OF_A_KIND = 3;
const PURPOSES = {
  test: 'Run the tests',
  build: 'Build',
  lint: 'Lint',
  typecheck: 'Check the types',
  format: 'Format',
};

type Purpose = keyof typeof PURPOSES;
type Commands = Partial<Record<Purpose, string>>;

const offered = (has: (name: string) => boolean, prefix: string): Commands =>
  Object.fromEntries(Object.keys(PURPOSES).flatMap((name) => (has(name) ? [[name, `${prefix} ${name}`]] : [])));

/** As a person would type them. The recipes of an audit are for a bare sandbox, and would mislead an agent. */
const KINDS: [marker: RegExp, commands: (files: ProjectFiles) => Commands | Promise<Commands>][] = [
  [
    /^package\.json$/,
    async (files) => {
      const own = await readPackage(files, '');
      return offered((name) => own.scripts.has(name), `${managerOf(own).manager} run`);
    },
  ],
  [python.marker, pythonCommands],
  [/^go\.mod$/, () => ({ test: 'go test ./...', build: 'go build ./...' })],
  [/^Cargo\.toml$/, () => ({ test: 'cargo test --workspace', build: 'cargo build --workspace' })],
  [/^pom\.xml$/, ({ paths }) => ({ test: `${paths.includes('mvnw') ? './mvnw' : 'mvn'} test` })],
  [
    /^build\.gradle(?:\.kts)?$/,
    ({ paths }) => ({ test: `${paths.includes('gradlew') ? './gradlew' : 'gradle'} test` }),
  ],
  [
    /^Makefile$/,
    async (files) => {
      const text = await textOf(files, 'Makefile');
      return offered((name) => new RegExp(`^${name} *:(?!=)`, 'm').test(text), 'make');
    },
  ],
];

export async function commandBullets(files: ProjectFiles): Promise<string[]> {
  const found: { purpose: Purpose; command: string; folder: string }[] = [];
  for (const [marker, commandsOf] of KINDS) {
    const folders = foldersWith(files, marker).filter((folder) => !SAMPLE_FOLDER.test(folder));
    // Python needs no manifest to have tests.
    if (marker === python.marker && folders.length === 0) folders.push('');
    for (const folder of folders.slice(0, MOST_PROJECTS_OF_A_KIND)) {
      const commands = await commandsOf(below(files, folder));
      for (const [purpose, command] of Object.entries(commands) as [Purpose, string][])
        found.push({ purpose, command, folder });
      if (folder === '' && commands.test) break;
    }
  }
  return Object.entries(PURPOSES).flatMap(([name, words]) =>
    found
      .filter(({ purpose }) => purpose === name)
      .map(({ command, folder }) => `${words} with \`${command}\`${folder && ` in \`${folder}/\``}.`),
  );
}

async function pythonCommands(files: ProjectFiles): Promise<Commands> {
  const own = { ...files, paths: files.paths.filter((path) => !SAMPLE_FOLDER.test(path)) };
  if (!(await python.hasTests(own))) return {};
  const script = ['tests/runtests.py', 'runtests.py'].find((path) => own.paths.includes(path));
  if (script) return { test: `python ${script}` };
  const settings = await Promise.all(['pyproject.toml', 'setup.cfg'].map((path) => textOf(own, path)));
  const namesPytest = [...settings, ...own.paths].some((text) => /pytest|conftest\.py$/.test(text));
  return { test: own.paths.includes('manage.py') && !namesPytest ? 'python manage.py test' : 'python -m pytest' };
}
