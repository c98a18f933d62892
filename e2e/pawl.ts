import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { dump } from 'js-yaml';
import { expect, onTestFinished } from 'vitest';
import { scratch } from './scratch.js';

export const inRepository = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** A developer's own keys and providers must never be reached from a test. */
const PROVIDER_VARIABLE = /^(ANTHROPIC|CLAUDE|OPENAI|AZURE|CODEX|GEMINI|GOOGLE)/;
export const cleanEnv = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !PROVIDER_VARIABLE.test(name)));

/** Starts the real command line, in a folder of its own. */
export function pawl(args: string[], options = {}) {
  const child = execa('node', [inRepository('bin/pawl.js'), ...args], {
    cwd: scratch(),
    reject: false,
    ...options,
    extendEnv: false,
    env: { ...cleanEnv(), ...options.env },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

/** Runs tasks to the end, and gives the parsed result beside the process's own. */
export async function run(task: string, flags: string[], options = {}) {
  const out = join(scratch(), 'run');
  const address = process.env.TEMPORAL_NAMESPACE ? undefined : process.env.PAWL_TEST_TEMPORAL;
  const server = address && !flags.includes('--store') && !flags.includes('--temporal') ? ['--temporal', address] : [];
  const { exitCode, stdout, stderr } = await pawl(['run', task, '--json', '--out', out, ...server, ...flags], options);
  const result = JSON.parse(stdout);
  expect(result.trials, stderr).toBeDefined();
  return { exitCode, stderr, out, result, trial: result.trials[0] };
}

export function traceOf(out: string, task = 'task', attempt = 1) {
  const text = readFileSync(join(out, `trials/${task}/${attempt}/trace.jsonl`), 'utf8');
  return text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

export const roundFile = (out: string, round: number, name = 'agent.log', task = 'task') =>
  readFileSync(join(out, `trials/${task}/1/rounds/${round}/${name}`), 'utf8');

/** Each unit has the tests `one` and `two`, and each passes when the file `<unit>.<test>` exists. */
const CHECK = `echo 1..2
n=0 status=0
for test in one two; do
  n=$((n + 1))
  if [ -e "$1.$test" ]; then echo "ok $n - $test"; else echo "not ok $n - $test"; status=1; fi
done
exit $status
`;

/** The files of a task whose tests take milliseconds. `units` gives each unit's prerequisites, or all its keys. */
export function taskFiles(units, settings = {}, files = {}, name = 'task') {
  const described = Object.entries(units).map(([id, unit]) => [
    id,
    { requirement: `Make ${id}.`, ...(Array.isArray(unit) ? { needs: unit } : unit) },
  ]);
  const yaml = {
    instruction: 'Make the files.',
    test: 'sh check.sh $PAWL_UNIT',
    ...settings,
    units: Object.fromEntries(described),
  };
  const all = {
    'pawl.yaml': dump(yaml, { skipInvalid: true }),
    'base/README': 'A task.\n',
    'hidden/check.sh': CHECK,
    ...files,
  };
  return Object.fromEntries(Object.entries(all).map(([path, content]) => [`${name}/${path}`, content]));
}

export const makeTask = (units, settings = {}, files = {}) => join(scratch(taskFiles(units, settings, files)), 'task');

const MOVES = `build() { for u; do touch $u.one $u.two; done; }
claim() { for u; do echo done > requirement_patches/$u.diff; done; }
commit() { git add -A && git commit -qm step --allow-empty; }
`;

/** Flags for an agent that runs one of these shell scripts in each round. */
export function agent(...rounds: string[]) {
  const cases = rounds.map((script, index) => `${index + 1})\n${script}\n;;`).join('\n');
  return ['--agent-cmd', `${MOVES}case $PAWL_ROUND in\n${cases}\nesac`];
}

export const LOCAL = ['--sandbox', 'local'];
export const stateOf = (trial) => Object.fromEntries(Object.entries(trial.units).map(([id, { state }]) => [id, state]));

/** The command lines of live processes that hold this text. */
export async function processesWith(text: string) {
  const { stdout } = await execa('ps', ['-A', '-ww', '-o', 'state=,command=']);
  return stdout.split('\n').filter((line) => line.includes(text) && !line.trim().startsWith('Z'));
}

export const until = (condition: () => unknown) =>
  expect.poll(condition, { timeout: 120_000, interval: 50 }).toBeTruthy();
