import { inMarkdown, printable } from '../../traces/printable.js';
import type { AuditResult } from './result.js';
import { summarise } from './summary.js';

/** The findings, for a pull request. */
export function auditMarkdown(result: AuditResult): string {
  const { verdict, notes, groups, leftOut } = summarise(result);
  const sections = groups.flatMap(({ isOpen, kind, commit, subject, author, meaning, status, tests, failure }) => [
    `### ${isOpen ? '❌' : '✅'} ${kind} in ${commit}: ${inMarkdown(subject)}`,
    `${inMarkdown(author)} · ${inMarkdown(meaning)} · ${status}`,
    tests.map((test) => `- ${inMarkdown(test)}`).join('\n'),
    // An indented block cannot be closed by what it holds.
    failure && `Output:\n\n${printable(failure).slice(0, 600).replace(/^/gm, '    ')}`,
  ]);
  const more = leftOut > 0 && `And ${leftOut} more.`;
  return `${[`## Audit: ${verdict}`, notes.map(inMarkdown).join(' '), ...sections, more].filter(Boolean).join('\n\n')}\n`;
}
