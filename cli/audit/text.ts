import { summariseAudit } from '../../engine/procedures.js';
import { oneLine, printable } from '../../engine/text.js';
import type { AuditResult } from '../../procedures/audit/result.js';
import type { Colours } from '../terminal/text.js';

export function auditLines(result: AuditResult, folder: string, { red, green, bold, dim }: Colours): string[] {
  const { verdict, notes, groups, leftOut } = summariseAudit(result);
  const lines = groups.flatMap(({ isOpen, kind, commit, subject, author, meaning, status, tests, failure, log }) => [
    `${isOpen ? red(`✗ ${kind}`) : green(`↺ ${kind}`)}  ${bold(commit)} ${oneLine(subject, 70)}  ${dim(oneLine(author, 40))}`,
    dim(`    ${oneLine(meaning)} · ${status}`),
    ...tests.map((test) => `    ${oneLine(test)}`),
    ...(failure ? printable(failure).split('\n', 10) : []).map((line) => dim(`      │ ${oneLine(line)}`)),
    ...(log ? [dim(`    ${folder}/${log}`)] : []),
    '',
  ]);
  if (leftOut > 0) lines.push(`and ${leftOut} more, which --json lists`, '');
  const colour = result.metrics.open > 0 || !result.finished ? red : green;
  return ['', ...lines, bold(colour(verdict)), ...notes.map((note) => dim(oneLine(note, 300)))];
}
