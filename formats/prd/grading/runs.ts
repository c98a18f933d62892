import { mkdtemp, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { capture, type Captured } from '../../../sandbox/capture.js';
import { makePlaces } from '../../../sandbox/sandbox.js';
import type { TestCase } from '../task/criteria.js';
import { READER_ENV } from '../../../checks/readers/index.js';
import type { JudgeContext } from './judgment.js';
import { TERMINAL_SCRIPT } from './terminal.js';

const QUOTED = /"(?:\\.|[^"\\])*"|'[^']*'/gs;
const BACKGROUND = /(?<![&>|<])&(?![&>])/;
const OWN_INPUT = /\b(echo|printf|cat|yes)\b[^|&;]*\|(?!\|)|</;

type Step = Pick<TestCase, 'command' | 'input'>;

export interface Run extends Omit<Captured, 'excerpt'> {
  command: string;
  onTerminal: boolean;
  output: string;
}

/** The host file with the whole output of the last run. */
export function outputFile({ folder }: JudgeContext): string {
  return join(folder, 'judge-output');
}

/** A run ends all that it started, so once a case leaves a server in the background the rest share its run. */
export async function runCases(cases: readonly Step[], context: JudgeContext): Promise<Run[]> {
  const runs: Run[] = [];
  for (const [index, step] of cases.entries()) {
    if (BACKGROUND.test(step.command.replace(QUOTED, '')))
      return [...runs, await runSteps(cases.slice(index), context)];
    runs.push(await runSteps([step], context));
  }
  return runs;
}

/** Commands go in files, since `pkill -f` would find its own pattern in the command line of its shell. */
export async function runSteps(steps: readonly Step[], context: JudgeContext): Promise<Run> {
  const { sandbox, folder, timeoutMs, signal } = context;
  // A new folder holds no link that the project could have laid.
  const onHost = await mkdtemp(join(makePlaces(folder).exchange, 'step-'));
  const write = (name: string, text: string): Promise<void> => writeFile(join(onHost, name), text, { flag: 'wx' });
  // Plans are written for bash: `echo -e` is common.
  const script = ['export PAWL_SHELL="$(command -v bash || echo sh)"', 'status=0'];
  await write('terminal.sh', TERMINAL_SCRIPT);
  for (const [index, step] of steps.entries()) {
    await write(`${index}.sh`, `${step.command}\n`);
    await write(`${index}.in`, step.input ?? '');
    const start = isTyped(step)
      ? `sh "$PAWL_STEPS/terminal.sh" "$PAWL_STEPS/${index}"`
      : `"$PAWL_SHELL" "$PAWL_STEPS/${index}.sh" < /dev/null`;
    script.push(`${start} || status=$?`);
  }
  const env = { ...READER_ENV, ...context.env, PAWL_STEPS: join(sandbox.places.exchange, basename(onHost)) };
  const options = { env, timeoutMs, signal, file: outputFile(context) };
  const { excerpt, ...ending } = await capture(sandbox, [...script, 'exit $status'].join('\n'), options);
  return {
    ...ending,
    command: steps.map(({ command }) => command).join('\n'),
    onTerminal: steps.some(isTyped),
    output: stripVTControlCharacters(excerpt).replace(/\r+\n/g, '\n').replaceAll('\0', ''),
  };
}

/** Some plans repeat as `test_input` what the command already pipes in. */
function isTyped({ command, input }: Step): boolean {
  return input !== null && !OWN_INPUT.test(command.replace(QUOTED, ''));
}

export function succeeded({ exitCode, cutOff }: Run): boolean {
  return exitCode === 0 && cutOff === null;
}

export function endingOf({ exitCode, cutOff }: Run): string {
  return cutOff ? `was stopped at its ${cutOff} limit` : `exited with code ${exitCode}`;
}

export function describeRun(run: Run, limit: number): string {
  const where = run.onTerminal ? ', on a terminal that echoes what was typed' : '';
  return `$ ${run.command}\n${clip(run.output.trimEnd(), limit)}\n[It ${endingOf(run)}${where}.]`;
}

export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const [head, tail] = [text.slice(0, limit / 2), text.slice(-limit / 2)];
  // Half of a surrogate pair makes a model's request invalid.
  return `${head}\n[${text.length - limit} characters left out]\n${tail}`.replace(/\p{Cs}/gu, '');
}
