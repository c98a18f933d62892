import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { shellWord } from '../../../agents/shell.js';
import { capture } from '../../../sandbox/capture.js';
import { makePlaces, type Sandbox } from '../../../sandbox/sandbox.js';
import { fileInside, readInside } from '../../../store/confined.js';
import { BASE, TESTS, WORKSPACE, type LoopsBenchSpec } from '../task/spec.js';
import { describeRun, type CommandRun } from '../../../checks/test-command.js';

const VARIABLES = {
  TEST_DIR: TESTS,
  UNIT_TEST_DIR: TESTS,
  REPO_DIR: WORKSPACE,
  REPO_DIR_OVERRIDE: WORKSPACE,
  SEGPIPE_BASE_ROOT: BASE,
};
const MAKE_REPOSITORY = `(git init -q; git add -A
git -c core.hooksPath=/dev/null -c gc.auto=0 -c user.name=Pawl -c user.email=tester@pawl.invalid commit -qm Snapshot --allow-empty
) >/dev/null 2>&1`;
/** A result file is dated long ago before the suite starts, to tell whether the suite wrote it. */
const LONG_AGO = '198101010000';
const RECENT_MS = Date.UTC(1982, 0);
const MAX_FILE_BYTES = 64 * 2 ** 20;

export interface SuiteRun extends Omit<CommandRun, 'reading'> {
  /** Empty after a flood. */
  output: string;
  /** The result files that exist, by path. One that is not fresh was there before the suite ran. */
  files: Map<string, { text: string; isFresh: boolean }>;
}

export interface SuitePlace {
  sandbox: Sandbox;
  /** The sandbox's host folder. */
  folder: string;
  timeoutMs: number;
  signal: AbortSignal;
}

/** Runs run-tests.sh as LoopsBench's tester does. */
export async function runSuite(spec: LoopsBenchSpec, { sandbox, folder, ...limits }: SuitePlace): Promise<SuiteRun> {
  const { exchange } = makePlaces(folder);
  const paths = [...new Set(spec.sources.flatMap(({ path }) => path ?? []))];
  const suite = `bash ${spec.script}`;
  const script = [
    MAKE_REPOSITORY,
    ...paths.map((path) => `touch -c -t ${LONG_AGO} ${shellWord(path)} 2>/dev/null`),
    `${suite}; status=$?`,
    ...paths.map((path, index) => copyOut(path, `${sandbox.places.exchange}/${copyName(index)}`)),
    'exit $status',
  ];
  const file = join(folder, 'output');
  const captured = await capture(sandbox, script.join('\n'), { ...limits, env: { ...spec.env, ...VARIABLES }, file });

  const files: SuiteRun['files'] = new Map();
  for (const [index, path] of paths.entries()) {
    const stats = fileInside(exchange, copyName(index));
    const bytes = stats && stats.size <= MAX_FILE_BYTES && readInside(exchange, copyName(index), MAX_FILE_BYTES);
    if (bytes) files.set(path, { text: bytes.toString(), isFresh: stats.mtimeMs > RECENT_MS });
  }
  const output = captured.cutOff === 'output' ? '' : await readFile(file, 'utf8');
  return { ...describeRun(suite, captured, limits.timeoutMs), output, files };
}

function copyName(index: number): string {
  return `results-${index}`;
}

function copyOut(path: string, copy: string): string {
  const [from, to] = [shellWord(path), shellWord(copy)];
  return `{ rm -rf ${to}; [ -f ${from} ] && cat ${from} >${to} && touch -r ${from} ${to}; } 2>/dev/null`;
}
