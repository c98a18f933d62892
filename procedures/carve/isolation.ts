// A stub throws. With some runners that ends the whole suite, and one unit's missing code would fail every other unit.
// These scripts go among the hidden files, and make it fail only the tests that meet it.
import type { Recipe } from '../../tasks/history/recipe.js';

const FOLDER = '.pawl-suite';

const EACH_GO_TEST = String.raw`#!/bin/sh
# Runs each of a Go package's tests in its own process, so that a panic fails only that test.
binary=$1
shift
output=$(mktemp) status=0
"$binary" -test.list '^(Test|Example|Fuzz)' >"$output" || { cat "$output"; exit 1; }
for test in $(grep -E '^(Test|Example|Fuzz)[^ ]*$' "$output"); do
  "$binary" "$@" -test.run "^$test\$" >"$output" 2>&1 || status=1
  # A test that began and never ended has failed.
  awk '
    { mark = substr($0, 1, 1) == "\026" ? "\026" : ""; line = substr($0, length(mark) + 1); split(line, word, " ") }
    line == "PASS" || line == "FAIL" { next }
    line ~ /^=== RUN / { began[++count] = word[3]; own = mark }
    line ~ /^ *--- (PASS|FAIL|SKIP): / { ended[word[3]] = 1 }
    { print }
    END { for (; count > 0; count--) if (!(began[count] in ended)) print own "--- FAIL: " began[count] " (0.00s)" }
  ' "$output"
done
case " $* " in *=test2json*) printf '\026' ;; esac
if [ "$status" = 0 ]; then echo PASS; else echo FAIL; fi
exit "$status"
`;

const KEEP_GOING = String.raw`// Keeps Mocha and tape going after an exception or a test that never ends.
const { realpathSync } = require('node:fs');
const { createRequire } = require('node:module');
const { basename, dirname } = require('node:path');

const script = process.argv[1] ?? '';
const program = basename(script).replace(/^_|\.[cm]?js$/g, '');

if (program === 'mocha') {
  const { prototype } = createRequire(realpathSync(script))('mocha').Mocha;
  const { loadFilesAsync } = prototype;
  prototype.loadFilesAsync = async function (...options) {
    const { files, suite } = this;
    suite.on('pre-require', (context) => {
      const { describe, it } = context;
      if (!describe) return;
      const guarded = (title, body) =>
        describe(title, body && function () {
          try {
            body.call(this);
          } catch (error) {
            it('could not be defined', () => { throw error; });
          }
        });
      context.describe = context.context = Object.assign(guarded, describe);
    });
    for (const file of files) {
      this.files = [file];
      await loadFilesAsync.apply(this, options).catch(console.error);
    }
    this.files = files;
  };
} else if (!/^(npm|npx)/.test(program)) {
  const Module = require('node:module');
  const { _load } = Module;
  // Only a process that loads tape is changed.
  Module._load = function (request, parent) {
    const isTestFile = program === 'tape' && parent?.filename.startsWith(dirname(dirname(realpathSync(script))));
    try {
      const loaded = _load.apply(this, arguments);
      if (request === './lib/test' && /[\\/]tape[\\/]index\.js$/.test(parent.filename)) guardTape(loaded.prototype);
      return loaded;
    } catch (error) {
      if (!isTestFile || !/Not implemented: /.test(error?.message)) throw error;
      console.error(error);
    }
  };
}

function guardTape(prototype) {
  const { run } = prototype;
  const running = [];
  const current = () => running.findLast(({ ended }) => !ended);
  const fail = (test, error) => {
    console.error(error);
    test.fail('it threw');
    test._plan = undefined;
    if (!test.calledEnd) test.end();
  };
  prototype.run = function () {
    running.push(this);
    try {
      run.call(this);
    } catch (error) {
      fail(this, error);
    }
  };
  process.on('uncaughtException', (error) => {
    if (current()) fail(current(), error);
    else console.error(error);
  });
  const stalled = () => {
    if (!current()) return;
    fail(current(), 'The test never ended.');
    setImmediate(() => {});
  };
  process.on('beforeExit', stalled);
  // Unfinished code may leave a timer that keeps the process alive, during a test or after the last.
  let [seen, seconds] = [0, 0];
  setInterval(() => {
    [seen, seconds] = [running.length, seen === running.length ? seconds + 1 : 0];
    if (current() && seconds >= 30) stalled();
    else if (!current() && seen > 0 && seconds >= 3) process.exit();
  }, 1000).unref();
}
`;

/** The recipe with those scripts in use. `manifest` is the text of the project's package.json. */
export function isolated(recipe: Recipe, manifest: string): Recipe {
  const suites = recipe.suites.map((suite) => ({ ...suite, command: isolatedCommand(suite.command, manifest) }));
  // The base has no tests, so the setup would not have compiled the standard library's part of them.
  const setup =
    recipe.setup && recipe.tools.includes('go')
      ? `${recipe.setup} && go build testing testing/internal/testdeps`
      : recipe.setup;
  // A stub may not satisfy a type checker, and compilers write their output all the same.
  return { ...recipe, setup, suites, build: recipe.build && `(\n${recipe.build}\n) || true` };
}

/** pytest takes three times as long over many failures if it formats their tracebacks itself. No verdict depends on that. */
export function withPlainTracebacks(recipe: Recipe): Recipe {
  const suites = recipe.suites.map(({ command, ...suite }) => ({
    ...suite,
    command: /\bpytest\b/.test(command) ? `export PYTEST_ADDOPTS="$PYTEST_ADDOPTS --tb=native"; ${command}` : command,
  }));
  return { ...recipe, suites };
}

/** The scripts that a command made by `isolated` uses, by path. */
export function scriptsFor(command: string): Map<string, string> {
  const scripts = new Map([
    [`${FOLDER}/each-go-test.sh`, EACH_GO_TEST],
    [`${FOLDER}/keep-going.cjs`, KEEP_GOING],
  ]);
  return new Map([...scripts].filter(([path]) => command.includes(path)));
}

function isolatedCommand(command: string, manifest: string): string {
  const uses = (name: string): boolean =>
    new RegExp(`\\b(${name})\\b`).test(command) || new RegExp(`"(${name})"\\s*:`).test(manifest);
  const exports = [
    uses('mocha|tape') && `NODE_OPTIONS="$NODE_OPTIONS --require \\"$PWD/${FOLDER}/keep-going.cjs\\""`,
    uses('ts-node') && 'TS_NODE_TRANSPILE_ONLY=true',
    /\bgo test\b/.test(command) && `each_test="sh '$PWD/${FOLDER}/each-go-test.sh'"`,
  ].filter((word) => word !== false);
  const changed = command
    .replace(/\bgo test\b/g, 'go test -json -vet=off -count=1 -exec "$each_test"')
    .replace(/\bmocha --reporter=tap\b/, '$& --no-bail --no-parallel --exit')
    .replace(
      /(?<=^|[\s;&/])pytest\b(?![./-])(?!.*--continue-on-collection-errors)/,
      '$& --continue-on-collection-errors',
    )
    .replace(/ --ci(?= --reporters)/, uses('ts-jest') ? `$& --globals='{"ts-jest":{"diagnostics":false}}'` : '$&');
  return exports.length > 0 ? `export ${exports.join(' ')}; ${changed}` : changed;
}
