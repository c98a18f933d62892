import { basename } from 'node:path';
import { counted, shortHash } from '../../traces/figures.js';
import { inMarkdown, listed } from '../../traces/printable.js';
import type { Implementation, ItemResult } from './result.js';

/** How far a plan has got, in a sentence. */
export function progressOf({ items }: Implementation): string {
  const count = (...states: ItemResult['state'][]): number =>
    items.filter(({ state }) => states.includes(state)).length;
  const unverified = items.filter(({ commit, verifiedBy }) => commit && !verifiedBy).length;
  const parts = [
    `${count('merged', 'merged-earlier')} of ${counted(items.length - count('ticked'), 'item')} merged`,
    unverified > 0 && `${unverified} of them unverified`,
    count('given-up') > 0 && `${count('given-up')} given up`,
    count('blocked') > 0 && `${count('blocked')} blocked`,
    count('open') > 0 && `${count('open')} still open`,
    count('ticked') > 0 && `${count('ticked')} more ticked already`,
  ];
  return parts.filter(Boolean).join(', ');
}

/** What a reviewer needs to know of one item. */
export function noteOn({ state, commit, verifiedBy, evidence, refusals, blockedBy }: ItemResult): string {
  if (state === 'ticked') return 'ticked in the plan';
  if (state === 'blocked') return `blocked by ${listed(blockedBy)}`;
  if (!commit)
    return refusals.length > 0 ? `came back ${counted(refusals.length, 'time')}. ${refusals.at(-1)}` : 'not reached';
  if (!verifiedBy) return ['unverified.', ...evidence].join(' ');
  const proof = evidence.length > 0 ? `: ${listed(evidence, 3)}` : '';
  return `verified by ${verifiedBy === 'tests' ? 'tests that fail without it' : 'its own command'}${proof}`;
}

export function nameOf({ id, title }: Pick<ItemResult, 'id' | 'title'>): string {
  return id === title ? title : `${id} ${title}`;
}

/** The description of a pull request for the branch. */
export function descriptionOf(implementation: Implementation): string {
  const { items, plan, obligations } = implementation;
  const section = (heading: string, lines: string[]): string | false =>
    lines.length > 0 && `### ${heading}\n\n${lines.join('\n')}`;
  const linesOf = (isWanted: (item: ItemResult) => unknown): string[] =>
    items
      .filter(isWanted)
      .map(
        (item) =>
          `- [${item.commit ? 'x' : ' '}] ${inMarkdown(nameOf(item))}${item.commit ? ` (${shortHash(item.commit)})` : ''}: ${inMarkdown(noteOn(item))}`,
      );
  const allowed = items.flatMap((item) =>
    item.allowed.map((loss) => `- ${inMarkdown(loss)}, in ${inMarkdown(nameOf(item))}`),
  );
  const parts = [
    `## Carry out ${inMarkdown(basename(plan))}`,
    `${progressOf(implementation)}. Each item is one commit.${obligations === null ? '' : ` Passing tests at the last one: ${obligations}.`}`,
    section(
      'Unverified, so read these closely',
      linesOf(({ commit, verifiedBy }) => commit && !verifiedBy),
    ),
    section('Changes to earlier tests that were let through', allowed),
    section(
      'Verified',
      linesOf(({ verifiedBy }) => verifiedBy),
    ),
    section(
      'Not done',
      linesOf(({ commit, state }) => !commit && state !== 'ticked'),
    ),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
