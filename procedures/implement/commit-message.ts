import type { PlanItem } from '../../tasks/plans/work-plan.js';
import { oneLine, printable } from '../../traces/printable.js';
import type { VerifiedBy } from './events.js';
import type { Verification } from './verification.js';

const MAX_SUBJECT = 72;
const MAX_BODY_LINES = 40;
const MAX_TESTS = 10;

/** These let a later run find what the branch holds already. */
export const TRAILERS = { branch: 'Pawl-Branch', item: 'Pawl-Item', verified: 'Pawl-Verified' };

/** A commit that an earlier run made. */
export interface EarlierCommit {
  commit: string;
  subject: string;
  id: string;
  verifiedBy: VerifiedBy;
}

export function commitMessage(
  { id, title, text }: Pick<PlanItem, 'id' | 'title' | 'text'>,
  { verifiedBy, evidence }: Verification,
  branch: string,
): string {
  const lines = printable(text.replaceAll('\t', '  ')).trim().split('\n');
  const more = evidence.length > MAX_TESTS ? [`and ${evidence.length - MAX_TESTS} more`] : [];
  const shown = [...evidence.slice(0, MAX_TESTS), ...more].map((line) => oneLine(line, 200));
  const verdict = {
    command: `Verified by: ${shown.join()}`,
    tests: ['Verified by tests that fail without it:', ...shown.map((test) => `- ${test}`)].join('\n'),
    no: `Not verified: ${shown.join(' ')}`,
  };
  const trailers = { branch, item: keyOf(id), verified: verifiedBy ?? 'no' };
  const paragraphs = [
    subjectOf(title),
    // Indented, the plan's text can be taken for no trailer, comment or patch.
    text.trim() !== title &&
      [...lines.slice(0, MAX_BODY_LINES), ...(lines.length > MAX_BODY_LINES ? ['…'] : [])]
        .map((line) => `  ${line}`.trimEnd())
        .join('\n'),
    verdict[verifiedBy ?? 'no'],
    Object.entries(trailers)
      .map(([key, value]) => `${TRAILERS[key as keyof typeof TRAILERS]}: ${value}`)
      .join('\n'),
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}

/**
 * Finds each item's commit, if it has one. Inserting an item renumbers those after it, so the title counts first, and a
 * plain number never counts alone.
 */
export function matchCommits(
  items: readonly PlanItem[],
  commits: readonly EarlierCommit[],
): Map<PlanItem, EarlierCommit> {
  const sameId = (item: PlanItem, { id }: EarlierCommit): boolean => keyOf(item.id) === id;
  const sameTitle = (item: PlanItem, { subject }: EarlierCommit): boolean => subjectOf(item.title) === subject;
  const rules: (typeof sameId)[] = [
    (item, commit) => sameId(item, commit) && sameTitle(item, commit),
    sameTitle,
    (item, commit) => sameId(item, commit) && !/^[\d.]+$/.test(item.id),
  ];
  const matched = new Map<PlanItem, EarlierCommit>();
  const unused = new Set(commits);
  for (const isSame of rules) {
    for (const item of items.filter((own) => !matched.has(own))) {
      const commit = [...unused].find((other) => isSame(item, other));
      if (commit && unused.delete(commit)) matched.set(item, commit);
    }
  }
  return matched;
}

export function subjectOf(title: string): string {
  return oneLine(title.trim(), MAX_SUBJECT).trim() || 'Carry out an item of the plan';
}

function keyOf(id: string): string {
  return oneLine(id, 200).trim();
}
