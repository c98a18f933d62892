import type { Criterion } from '../../tasks/prd/criteria.js';
import type { Files } from './files.js';
import { succeeded, type Run } from './runs.js';
import { NO_TERMINAL } from './terminal.js';

const INSTALL = 'Install it with --setup, or use an --image that has it.';
const NO_PROGRAM = /^\S+\.sh: (?:line )?\d+: ([\w.+-]+): (?:command )?not found$|^pyenv: (\S+): command not found/m;
const NO_MODULE = /No module named '?(\w+)'?$|Cannot find (?:module|package) '([@\w][^']*)'/gm;
const NO_FILE = /No such file|not found|can't open|cannot open|Cannot find module|Could not find|can't cd/i;
const MANIFEST = /(^|\/)(requirements[\w-]*\.txt|pyproject\.toml|setup\.(py|cfg)|package\.json)$/;
/** Tests import these without declaring them, or their packages have other names. */
const LIBRARIES = new Set(
  'pytest pexpect numpy pandas scipy matplotlib torch requests psutil openpyxl sklearn yaml PIL cv2 bs4 dateutil docx dotenv'.split(
    ' ',
  ),
);

/** What the sandbox or the plan lacks, which says nothing of the project. `declared` is from `declaredPackages`. */
export function obstacleIn(runs: readonly Run[], criterion: Criterion, before: Files, declared: string): string | null {
  for (const run of runs) {
    const { command, output } = run;
    if (run.onTerminal && output.includes(NO_TERMINAL))
      return `No terminal could be made: that needs \`script\` or \`python3\` in the sandbox. ${INSTALL}`;
    // The last command of a pipe can succeed without the first.
    if (succeeded(run) && criterion.type === 'unit_test') continue;

    const program = NO_PROGRAM.exec(output)?.slice(1).find(Boolean);
    if (program && command.includes(program)) return `The sandbox has no \`${program}\`. ${INSTALL}`;
    const library = [...output.matchAll(NO_MODULE)]
      .map(([, python, node]) => (python ?? node)!)
      .find((name) => isLibrary(name, declared));
    if (library && !succeeded(run)) return `The sandbox has no library \`${library}\`. ${INSTALL}`;
    const fixture = [...fixturesIn(command), ...criterion.inputFiles].find(
      (path) => before.matching(path).length === 0 && complainsOf(path, output),
    );
    if (fixture) return `The fixture ${fixture} is missing. Put it in evaluation/, beside the criteria.`;
  }
  return null;
}

export function declaredPackages(files: Files): string {
  const manifests = files.paths.filter((path) => MANIFEST.test(path));
  return manifests.map((path) => files.read(path)?.toString() ?? '').join('\n');
}

/** A missing module that nothing declares is one that the project should have written. */
function isLibrary(name: string, declared: string): boolean {
  const plain = (text: string): string => text.toLowerCase().replaceAll('-', '_');
  const dependencies = declared.replace(/^\s*("?name"?\s*[:=]|#).*$/gm, '');
  return (
    LIBRARIES.has(name) ||
    plain(dependencies)
      .split(/[^\w@/]+/)
      .includes(plain(name))
  );
}

/** Scripts and inputs only: a command also names the files that the project should write there. */
function fixturesIn(command: string): string[] {
  const prefix = /^cd (\.\/)?evaluation\b/.test(command) ? '' : 'evaluation/';
  const named = new RegExp(String.raw`${prefix}(tests\b/?(?![\w./-])|[\w./-]*\.(py|sh|[cm]?[jt]s|in)\b)`, 'g');
  return [...command.matchAll(named)].map(([path]) => path).filter((path) => !path.includes('..'));
}

function complainsOf(path: string, output: string): boolean {
  return output.split('\n').some((line) => line.includes(path) && NO_FILE.test(line));
}
