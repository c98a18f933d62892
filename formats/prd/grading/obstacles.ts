import type { Criterion } from '../task/criteria.js';
import type { Files } from './files.js';
import { succeeded, type Run } from './runs.js';
import { NO_TERMINAL } from './terminal.js';

const INSTALL = 'Use an --image that has it, or install it with the --setup of `pawl judge`.';
const NO_PROGRAM = /^\S+\.sh: (?:line )?\d+: ([\w.+-]+): (?:command )?not found$|^pyenv: (\S+): command not found/m;
const NO_MODULE = /No module named '?(\w+)'?$|Cannot find (?:module|package) '([@\w][^']*)'/gm;
const NO_FILE = /No such file|not found|can't open|cannot open|Cannot find module|Could not find|can't cd/i;
const NO_TEST = /ERROR: not found: \S*?(evaluation\/\S+::\S+)\n\(no match|No module named '(evaluation\.[\w.]+)'/m;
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
    // A pipe can succeed without its first program.
    const program = NO_PROGRAM.exec(output)?.slice(1).find(Boolean);
    if (program && command.includes(program) && (!succeeded(run) || /(?<!\|)\|(?!\|)/.test(command)))
      return `The sandbox has no \`${program}\`. ${INSTALL}`;
    if (succeeded(run)) continue;

    const library = [...output.matchAll(NO_MODULE)]
      .map(([, python, node]) => (python ?? node)!)
      .find((name) => isLibrary(name, declared));
    if (library) return `The sandbox has no library \`${library}\`. ${INSTALL}`;
    const fixture =
      fixturesIn(command).find((path) => before.matching(path).length === 0 && complainsOf(path, output)) ??
      NO_TEST.exec(output)?.slice(1).find(Boolean);
    if (fixture) return missingFixture(fixture);
  }
  return null;
}

/** A program that lacks its input may fail in any way, and even in silence. */
export function missingInputFile({ inputFiles }: Criterion, before: Files, after: Files): string | null {
  const isAbsent = (path: string): boolean => [before, after].every((files) => files.matching(path).length === 0);
  const missing = inputFiles.find((path) => !path.startsWith('src/') && isAbsent(path));
  return missing ? missingFixture(missing) : null;
}

function missingFixture(name: string): string {
  return `The fixture ${name} is missing. Add it, or mend the criterion.`;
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

/** A command also names the files that the project should write there, which are no fixtures. */
function fixturesIn(command: string): string[] {
  const named = command.match(/\bevaluation\b[\w./-]*/g) ?? [];
  const scripts = /^cd (\.\/)?evaluation\b/.test(command) ? command.match(/[\w./-]+\.(py|sh|[cm]?[jt]s|in)\b/g) : [];
  return [...named, ...(scripts ?? [])].filter((path) => !/\.\.|\/(out(puts?)?|actual|results?)[/_.]/.test(path));
}

function complainsOf(path: string, output: string): boolean {
  return output.split('\n').some((line) => line.includes(path) && NO_FILE.test(line));
}
