import { inMarkdown, printable } from '../../traces/printable.js';
import type { AuditResult } from './result.js';
import { summarise } from './summary.js';

/** The findings, for a pull request. */
export function auditMarkdown(result: AuditResult): string {
  const { verdict, notes, commits, more } = summarise(result);
  const sections = commits.flatMap(({ commit, subject, author, isOpen, groups }) => [
    `### ${isOpen ? (groups.some(({ blocks }) => blocks) ? '❌' : '⚠️') : '✅'} ${commit ? `${commit}: ` : ''}${inMarkdown(subject)}`,
    inMarkdown(author),
    ...groups.flatMap(({ kind, meaning, status, tests, failure }) => [
      `**${kind}** · ${inMarkdown(meaning)} · ${status}`,
      tests.map(({ name, diff }) => `- ${inMarkdown(name)}${diff ? `\n\n${fenced(diff, 'diff')}\n` : ''}`).join('\n'),
      failure && `Output:\n\n${fenced(failure.slice(0, 600), 'text')}`,
    ]),
  ]);
  const parts = [
    `## ${result.scope === 'commits' ? 'Audit' : 'Guard'}: ${verdict}`,
    notes.map((note) => `- ${inMarkdown(note)}`).join('\n'),
    ...sections,
    more > 0 && `And ${more} more commits.`,
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

/** The fence is longer than any in the text, which so cannot close it. */
function fenced(text: string, language: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${printable(text)}\n${fence}`.replace(/^/gm, '  ');
}
