import { JEST_REPORTER } from './jest-reporter.js';
import { programOf, type Step } from './npm-script.js';
import { quote } from './shell.js';

const RUNNER = /^(?:tape?|mocha|jest|vitest|ava)$/;
const WRAPS_JEST = /^(?:react-scripts|craco|react-app-rewired|tsdx)$/;
/** Options that choose another format, and whose value may be the next word. */
const FORMAT = /^(?:-R|--reporters?|--reporter-options?|--outputFile(?:\.\w+)?|--test-reporter(?:-destination)?)(=|$)/;
/** Options that stop at the first failure, never stop, rewrite snapshots or measure coverage. */
const UNWANTED = /^(?:--(?:bail|fail-fast|watch(?:All)?|update\w*|coverage(?:\.enabled)?|ci|run|tap)(?:=.*)?|-b)$/;

export const isRunner = (word: string): boolean => RUNNER.test(programOf(word));

/** The step as a command that names its tests; `null` if it starts no known runner. */
export function readableCommand(
  { variables, words }: Step,
  testsUseTape: boolean,
  scriptCallsJest = false,
): string | null {
  const line = (...parts: string[]): string => [...variables, ...parts].join(' ');
  const isNode = /^(?:node|tsx)$/.test(programOf(words[0]));
  if (isNode && words.includes('--test')) {
    return line(
      ...withoutUnwantedOptions(words).flatMap((word) => (word === '--test' ? [word, '--test-reporter=tap'] : word)),
    );
  }
  if (words[0] === 'bun' && words[1] === 'test') {
    const report = ['--reporter=junit', '--reporter-outfile="$PAWL_REPORT"'];
    return line(...withoutUnwantedOptions(words), ...report);
  }
  if (/^(?:yarn|pnpm)$/.test(words[0] ?? ''))
    return readableCommand({ variables, words: words.slice(1) }, testsUseTape);

  // As in `node --experimental-vm-modules node_modules/jest/bin/jest.js`.
  const inModules = words.findIndex((word) => word.includes('node_modules/') && isRunner(word));
  const at = scriptCallsJest ? 1 : isNode ? inModules : 0;
  const wrapsJest = WRAPS_JEST.test(programOf(words[0])) && words[1] === 'test';
  const start = words.slice(0, at + 1);
  const rest = withoutUnwantedOptions(words.slice(at + 1));
  switch (wrapsJest || scriptCallsJest ? 'jest' : programOf(words[at])) {
    case 'tape':
      return withTape5Names(line(...words));
    case 'tap': {
      // Under tap, tape's tests are named by file, or not at all, depending on tap's version.
      const files = rest.filter((word) => /^[^-].*\.[cm]?js['"]?$/.test(word));
      if (testsUseTape && files.length > 0) return withTape5Names(line('tape', ...files));
      return line('TAP=1', 'TAP_REPORTER=tap', ...start, ...rest);
    }
    case 'mocha':
      return line(...start, '--reporter=tap', ...rest);
    case 'ava':
      return line(...start, '--tap', ...rest);
    case 'vitest': {
      const filters = rest.filter((word, index) => word !== '--ui' && (index > 0 || !/^(?:run|watch|dev)$/.test(word)));
      return line(...start, 'run', ...filters, '--reporter=default', '--reporter=junit', '--outputFile="$PAWL_REPORT"');
    }
    case 'jest':
      return [
        'reporter=$(mktemp -d)/reporter.js',
        `printf %s ${quote(JEST_REPORTER)} > "$reporter"`,
        line(...start, ...rest, '--ci', '--reporters=default', '--reporters="$reporter"'),
      ].join('; ');
    default:
      return null;
  }
}

/** tape 5 reworded the names of assertions that have no message, so an upgrade would rename most tests. */
function withTape5Names(command: string): string {
  const rename = (from: string, to: string): string =>
    `-e 's/^((not )?ok [0-9]+ should (not )?be) ${from}$/\\1 ${to}/'`;
  const reword = `sed -E ${rename('equal', 'strictly equal')} ${rename('equivalent', 'deeply equivalent')}`;
  return `code=$(mktemp); { ${command} 2>&1; echo $? > "$code"; } | ${reword}; exit "$(cat "$code")"`;
}

function withoutUnwantedOptions(words: string[]): string[] {
  const isValue = (word: string, before = ''): boolean =>
    FORMAT.exec(before)?.[1] === '' || (UNWANTED.test(before) && /^(?:\d+|true|false)$/.test(word));
  return words.filter((word, index) => !FORMAT.test(word) && !UNWANTED.test(word) && !isValue(word, words[index - 1]));
}
