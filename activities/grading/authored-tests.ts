import { shellWord } from '../../agents/shell.js';

/** A file of any other kind is a helper, or cannot be run alone. A shell script is one test, which its exit code decides. */
const RUNNERS: [RegExp, (file: string) => string][] = [
  [/(^|\/)(test_[^/]*|[^/]*_test)\.py$/, (file) => `python3 -m pytest ${file}`],
  [/\.[cm]?js$/, (file) => `node --test --test-reporter=tap ${file}`],
  [/\.sh$/, (file) => `sh ${file} >/dev/null 2>&1 || printf 'not '; echo ok 1 - exits 0; echo 1..1`],
];

/** The command that runs each of the agent's own test files, by path. */
export function authoredCommands(paths: readonly string[]): Map<string, string> {
  return new Map(
    paths.flatMap((path) =>
      RUNNERS.flatMap(([kind, command]) => (kind.test(path) ? [[path, command(shellWord(path))] as const] : [])),
    ),
  );
}
