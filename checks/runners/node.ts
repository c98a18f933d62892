import type { Runner } from './runner.js';

const REPORTER = String.raw`
import { openSync, writeSync } from 'node:fs';
import { tap } from 'node:test/reporters';

const { PAWL_NODE_REPORT: path = '/dev/null', PAWL_NODE_REPORTER: shown } = process.env;
const file = openSync(path, 'a');
// A process that a test forks inherits this reporter, and must not add to the report.
delete process.env.PAWL_NODE_REPORT;

async function* withoutOutput(events) {
  for await (const { type, data } of events) {
    if (['test:stdout', 'test:stderr', 'test:diagnostic'].includes(type)) continue;
    // In the output of the spec reporter, a line break in a name is read as a space.
    yield { type, data: shown === 'spec' && data?.name ? { ...data, name: data.name.replace(/[\r\n]+|\t/g, ' ') } : data };
  }
}

export default async function* (events) {
  for await (const text of tap(withoutOutput(events))) writeSync(file, text);
}
`;

/** For the runners that are Node scripts. Gives the TAP of a list of results, each of which may have `children`. */
const TAP_WRITER = String.raw`
function lines(results) {
  const points = results.flatMap(({ name, verdict, failedItself, children }, index) => {
    const title = name.replace(/[\\#]/g, '\\$&').replace(/[\r\n]/g, ' ');
    const point = (verdict === 'failed' ? 'not ok ' : 'ok ') + (index + 1) + ' - ' + title;
    if (!children) return [verdict === 'skipped' ? point + ' # SKIP' : point];
    const details = ['  ---', '  type: suite', ...(failedItself ? ['  failureType: own'] : []), '  ...'];
    return ['# Subtest: ' + title, ...lines(children).map((line) => '    ' + line), point, ...details];
  });
  return [...points, '1..' + results.length];
}

module.exports = (results) => lines(results).join('\n') + '\n';
`;

/** Makes a script that starts `process.execPath` start the wrapper. */
const EXEC_PATH = `
process.execPath = require('node:path').join(__dirname, 'bin/node/node');
process.execArgv.shift();
`;

const WRAPPER = `
# A package manager's scripts need this wrapper too. A version manager may call it again with the same arguments.
case \${1##*/} in npm | npx | npm-cli.js | yarn | yarn.js | pnpm | pnpm.cjs)
  [ "$PAWL_NODE_ARGUMENTS" = "$*" ] || export PAWL_NODE_ARGUMENTS="$*" PATH="$wrapped_path"
  exec "$real" "$@" ;;
esac

# A runner that is a Node script has a file of its name. Output that goes to a file of its own must stay as it is.
tool=\${1##*/} tool=$runners/node-scripts/\${tool%.*js}
if [ -f "$tool" ] && [ /dev/stdout -ef /dev/stderr ]; then
  case $1 in *node_modules/*) . "$tool" ;; esac
fi

# Node refuses to start unless each reporter has a destination, so a command that is unclear is left alone.
tests= script= shown= destination= unclear= previous=
for word in $NODE_OPTIONS "$@"; do
  case $previous in
    --test-reporter) shown=$word ;;
    -r | --require | --import | --loader | --test-reporter-destination | --test-*-pattern | --test-concurrency | --test-timeout) ;;
    *) case $word in
      --test) [ -n "$script" ] || tests=yes ;;
      --test-reporter-destination*) destination=yes unclear=$unclear$script ;;
      --test-reporter*) shown=\${word#*=} unclear=$unclear$script ;;
      --*permission | --*config-file* | --watch* | --) unclear=yes ;;
      -*) ;;
      *) script=\${script:-$word} ;;
    esac ;;
  esac
  previous=$word
done
if [ -z "$tests" ] && ! { [ -f "$script" ] && grep -qs "node:test['\\"]" "$script"; }; then
  # A recognised test script that names no runner may start one, by its name or by the path of Node.
  if [ -n "$PAWL_FIND_RUNNER" ] && [ "$PAWL_NODE_ARGUMENTS" != "$*" ]; then
    grep -qs execPath "$script" </dev/null && set -- --require="$runners/exec-path.cjs" "$@"
    export PAWL_NODE_ARGUMENTS="$*" PATH="$wrapped_path"
  fi
  exec "$real" "$@"
fi
case $destination$NODE_OPTIONS in yes*--test-reporter*) unclear=yes ;; esac
# Another reporter's output may be going to a file, in which Pawl's marks would be out of place.
case $shown in '' | tap | spec | dot) ;; *) [ /dev/stdout -ef /dev/stderr ] || unclear=yes ;; esac
version=$("$real" --version) version=\${version#v} version=\${version%%.*}
[ -z "$unclear" ] && [ "$version" -ge 20 ] && new_report || exec "$real" "$@"

if [ -z "$shown" ]; then
  [ "$version" -ge 23 ] && shown=spec || shown=tap
  set -- --test-reporter="$shown" "$@"
fi
[ -n "$destination" ] || set -- --test-reporter-destination=stdout "$@"
export PAWL_NODE_REPORT="$report" PAWL_NODE_REPORTER="$shown"
reported "$real" --test-reporter="$runners/node-reporter.mjs" --test-reporter-destination=stdout "$@"
`;

/** Adds a reporter to those of the command. NODE_OPTIONS cannot do that, since it depends on the command's flags. */
export const nodeRunner: Runner = {
  format: 'tap',
  wrappers: { node: WRAPPER },
  files: { 'node-reporter.mjs': REPORTER, 'tap.cjs': TAP_WRITER, 'exec-path.cjs': EXEC_PATH },
};
