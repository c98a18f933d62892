import type { Runner } from './runner.js';

/** Jest reports a hook that fails after a file's tests as a fault of the file. */
const TO_TAP = String.raw`
const { readFileSync } = require('node:fs');
const { relative } = require('node:path');
const tap = require('./tap.cjs');

const VERDICTS = { passed: 'passed', failed: 'failed' };
const { testResults } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const files = testResults.map(({ name, status, message, assertionResults }) => ({
  name: relative('', name),
  verdict: status === 'failed' ? 'failed' : 'passed',
  failedItself: status === 'failed' && message.includes('● Test suite failed to run'),
  children: assertionResults.map((test) => ({
    name: [...test.ancestorTitles, test.title].join(' > '),
    verdict: VERDICTS[test.status] ?? 'skipped',
  })),
}));
process.stdout.write(tap(files));
`;

const START = `
case " $* " in *' --json'* | *' --outputFile'* | *' --watch'* | *' --listTests'* | *' --showConfig'* | *' --clearCache'* | *' --version'* | *' --help'*) exec "$real" "$@" ;; esac
# A TAP reporter has names of its own, which a lock may hold.
{ echo "$*"; cat package.json jest.config.*; } 2>/dev/null | grep -qE 'jest-tap|tap-reporter' && exec "$real" "$@"
new_report || exec "$real" "$@"

script=$1
shift
run() {
  echo 'TAP version 13' >"$report"
  "$real" "$script" --json --outputFile="$report.json" "$@"
  status=$?
  [ ! -e "$report.json" ] || "$real" "$runners/jest-to-tap.cjs" "$report.json" >>"$report"
  return "$status"
}
reported run "$@"
`;

/** `--json` leaves the task's reporters in place. The names are those that jest-junit gives. */
export const jestRunner: Runner = {
  format: 'tap',
  wrappers: {},
  files: { 'node-scripts/jest': START, 'jest-to-tap.cjs': TO_TAP },
};
