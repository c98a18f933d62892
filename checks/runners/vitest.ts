import type { Runner } from './runner.js';

const REPORTER = String.raw`
import { writeFileSync } from 'node:fs';
import tap from './tap.cjs';

const VERDICTS = { pass: 'passed', fail: 'failed' };
const path = process.env.PAWL_NODE_REPORT;

function resultOf({ name, mode, result, tasks }) {
  const verdict = VERDICTS[result?.state] ?? (['skip', 'todo'].includes(result?.state ?? mode) ? 'skipped' : 'failed');
  return { name, verdict, failedItself: result?.errors?.length > 0, children: tasks?.map(resultOf) };
}

export default class {
  onInit() {
    writeFileSync(path, 'TAP version 13\n');
  }
  // Vitest 3 calls both of these, and the versions before and after it call one.
  onFinished(files = []) {
    writeFileSync(path, 'TAP version 13\n' + tap(files.map(resultOf)));
  }
  onTestRunEnd(modules) {
    this.onFinished(modules.map(({ task }) => task));
  }
}
`;

const START = `
case $2 in bench | list | init) exec "$real" "$@" ;; esac
case " $* " in
  *' -- '*) exec "$real" "$@" ;;
  *' --reporter'*) ;;
  # A reporter on the command line would replace those of the task's configuration.
  *' -c '* | *' --config'* | *' -r '* | *' --root'*) exec "$real" "$@" ;;
  *) grep -qs reporter vite.config.* vitest.config.* && exec "$real" "$@"; set -- "$@" --reporter=default ;;
esac
new_report || exec "$real" "$@"
export PAWL_NODE_REPORT="$report"
reported "$real" "$@" --reporter="$runners/vitest-reporter.mjs"
`;

/** The names are those of Vitest's own TAP reporter. */
export const vitestRunner: Runner = {
  format: 'tap',
  wrappers: {},
  files: { 'node-scripts/vitest': START, 'vitest-reporter.mjs': REPORTER },
};
