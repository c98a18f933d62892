import { summarise } from '../../engine/audit/files.js';
import { shortPath } from '../../engine/paths.js';
import { counted, oneLine, printable } from '../../engine/text.js';
import type { DryRun } from '../../procedures/audit/dry-run.js';
import type { AuditResult } from '../../procedures/audit/result.js';
import { EXIT } from '../exit.js';
import { printJson } from '../terminal/print.js';
import { colours, type Colours } from '../terminal/text.js';

const MAX_DIFF_LINES = 20;
const MAX_TEST_FILES = 30;

/** Prints the result of an audit or a guard, and sets the exit code. Its logs are in `folder`. */
export function printResult(
  result: AuditResult & { error?: string },
  folder: string,
  { json }: { json?: boolean },
): void {
  if (json) printJson(result);
  else console.log(resultLines(result, shortPath(folder), colours(process.stdout)).join('\n'));
  process.exitCode = !result.finished ? EXIT.infrastructure : result.metrics.blocking > 0 ? EXIT.gateFailed : EXIT.ok;
}

export function printDryRun(
  found: DryRun & { commits?: number; uncommitted?: number },
  { json }: { json?: boolean },
): void {
  if (json) return printJson({ format: 1, ...found });
  const { commits, setup, build, suites, testFiles, leftOut, uncommitted } = found;
  const section = (heading: string, lines: string[]): string[] => [
    `${heading}:`,
    ...(lines.length > 0 ? lines : ['none']).map((line) => printable(line).replace(/^/gm, '  ')),
  ];
  const more = testFiles.length - MAX_TEST_FILES;
  const lines = [
    ...(commits ? [`Would test ${counted(commits, 'commit')}, the last of them like this.`] : []),
    ...section('Setup', setup ? [setup] : []),
    ...section('Build', build ? [build] : []),
    ...section(
      'Test commands',
      suites.length > 0 ? suites.map(({ command }) => command) : ['none was recognised. Name one with --test.'],
    ),
    ...section('Test files', [
      ...testFiles.slice(0, MAX_TEST_FILES),
      ...(more > 0 ? [`and ${more} more, which --json lists`] : []),
    ]),
    ...section('Left out', [
      ...leftOut,
      ...(uncommitted ? [`Uncommitted changes in ${counted(uncommitted, 'file')}.`] : []),
    ]),
  ];
  console.log(lines.join('\n'));
}

function resultLines(result: AuditResult, folder: string, { red, green, yellow, bold, dim }: Colours): string[] {
  const { verdict, notes, commits, more } = summarise(result);
  const quoted = (text: string | null, most: number, paint: (line: string) => string): string[] =>
    (text ? printable(text).split('\n', most) : []).map((line) => `      ${dim('│')} ${paint(oneLine(line))}`);
  const inDiff = (line: string): string => (line.startsWith('+') ? green : line.startsWith('-') ? red : dim)(line);
  const lines = commits.flatMap(({ commit, subject, author, groups }) => [
    commit ? `${bold(commit)} ${oneLine(subject, 70)}  ${dim(oneLine(author, 40))}` : bold(subject),
    ...groups.flatMap(({ isOpen, blocks, kind, meaning, status, tests, failure, log }) => [
      `  ${blocks ? red(`✗ ${kind}`) : isOpen ? yellow(`! ${kind}`) : green(`↺ ${kind}`)}  ${dim(`${oneLine(meaning)} · ${status}`)}`,
      ...tests.flatMap(({ name, diff }) => [`    ${oneLine(name)}`, ...quoted(diff, MAX_DIFF_LINES, inDiff)]),
      ...(failure ? [dim('    Output:'), ...quoted(failure, 10, dim)] : []),
      ...(log ? [dim(`    ${folder}/${log}`)] : []),
    ]),
    '',
  ]);
  if (more > 0) lines.push(`and ${more} more commits, which --json lists`, '');
  const colour = result.metrics.blocking > 0 || !result.finished ? red : green;
  const blocking = commits.find(({ commit, groups }) => commit && groups.some(({ blocks }) => blocks));
  const advice = blocking ? [`If a commit is meant, accept it: add --accept-commit ${blocking.commit}`] : [];
  return ['', ...lines, bold(colour(verdict)), ...[...notes, ...advice].map((note) => dim(oneLine(note, 300)))];
}
