import type { Runner } from './runner.js';

const LISTENER = String.raw`
const { openSync, realpathSync, writeSync } = require('node:fs');
const { createRequire } = require('node:module');

if (process.env.MOCHA_WORKER_ID === undefined) {
  const { Runner } = createRequire(realpathSync(process.argv[1]))('mocha');
  const { emit } = Runner.prototype;
  const file = openSync(process.env.PAWL_NODE_REPORT, 'a');
  const write = (line) => writeSync(file, line + '\n');
  const title = (test) => test.fullTitle().replace(/#/g, '').split('\n')[0];
  let count = 0;

  Runner.prototype.emit = function (event, test) {
    if (event === 'start') write('TAP version 13');
    if (event === 'pass') write('ok ' + ++count + ' ' + title(test));
    if (event === 'fail') write('not ok ' + ++count + ' ' + title(test));
    if (event === 'pending') write('ok ' + ++count + ' ' + title(test) + ' # SKIP');
    if (event === 'end') write('1..' + count);
    return emit.apply(this, arguments);
  };
}
`;

const START = `
[ "$2" != init ] && new_report || exec "$real" "$@"
script=$1
shift
export PAWL_NODE_REPORT="$report"
reported "$real" "$script" --require="$runners/mocha-listener.cjs" "$@"
`;

/** Mocha takes only one reporter, so this listens to its runner. The names are those of its own TAP reporter. */
export const mochaRunner: Runner = {
  format: 'tap',
  wrappers: {},
  files: { 'node-scripts/mocha': START, 'mocha-listener.cjs': LISTENER },
};
