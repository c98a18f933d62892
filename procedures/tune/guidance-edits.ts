import { z } from 'zod';
import { asBullet, asTitle, likeness, withinLimit, type Guidance } from './guidance.js';

export const MAX_EDITS = 5;
export const ACTIONS = ['add', 'modify', 'remove'] as const;
export const EDIT_OUTCOMES = ['applied', 'empty', 'duplicate', 'no-match', 'overruled', 'over-limit'] as const;

/** How alike a bullet must be to the words that name it, since a model seldom quotes exactly. */
const LEAST_LIKENESS = 0.4;
/** A shorter quotation may be part of a bullet by chance. */
const SHORTEST_QUOTATION = 12;

export const editSchema = z.object({
  section: z.string(),
  action: z.enum(ACTIONS),
  content: z.string(),
  /** The bullet to modify or remove. Without it, the one most like `content`. */
  target: z.string().nullish(),
});
export type Edit = z.infer<typeof editSchema>;

export interface ConsideredEdit extends Edit {
  source: 'diagnosis' | 'grade';
  outcome: (typeof EDIT_OUTCOMES)[number];
}

export interface RevisedGuidance {
  guidance: Guidance;
  edits: ConsideredEdit[];
  /** The bullets that were dropped to fit the size limit. */
  dropped: string[];
}

/** The diagnosis goes first, and neither a grader's edit nor the size limit undoes what it did. */
export function reviseGuidance(
  before: Guidance,
  diagnosis: readonly Edit[],
  graders: readonly Edit[],
): RevisedGuidance {
  const draft = before.map(({ title, bullets }) => ({ title, bullets: [...bullets] }));
  const edits: ConsideredEdit[] = [];
  const consider = (edit: Edit, source: ConsideredEdit['source'], settled: ReadonlySet<string>): void => {
    const isFull = edits.filter(({ outcome }) => outcome === 'applied').length === MAX_EDITS;
    edits.push({ ...edit, source, outcome: isFull ? 'over-limit' : apply(draft, edit, settled) });
  };

  for (const edit of diagnosis) consider(edit, 'diagnosis', new Set());
  const [old, diagnosed] = [bulletsOf(before), bulletsOf(draft)];
  const settled = new Set([...old, ...diagnosed].filter((text) => old.includes(text) !== diagnosed.includes(text)));
  for (const { content, outcome } of edits) if (outcome === 'applied') settled.add(asBullet(content));
  for (const edit of mostAskedFirst(graders)) consider(edit, 'grade', settled);
  return { ...withinLimit(draft, settled), edits };
}

function apply(draft: Guidance, edit: Edit, settled: ReadonlySet<string>): ConsideredEdit['outcome'] {
  const [title, content] = [asTitle(edit.section), asBullet(edit.content)];
  const section = draft.find((section) => section.title.toLowerCase() === title.toLowerCase());
  if (edit.action !== 'remove') {
    if (content === '') return 'empty';
    if (bulletsOf(draft).some((bullet) => bullet.toLowerCase() === content.toLowerCase())) return 'duplicate';
    if (settled.has(content)) return 'overruled';
  }
  if (edit.action === 'add') {
    if (section) section.bullets.push(content);
    else draft.push({ title, bullets: [content] });
    return 'applied';
  }

  const named = asBullet(edit.target ?? '') || content;
  // An exact quotation wins even if the edit names the wrong section.
  const found = find(draft, named, 1) ?? find(section ? [section] : draft, named, LEAST_LIKENESS);
  if (!found) return 'no-match';
  if (settled.has(found.bullets[found.place]!)) return 'overruled';
  found.bullets.splice(found.place, 1, ...(edit.action === 'modify' ? [content] : []));
  return 'applied';
}

function find(sections: Guidance, named: string, least: number): { bullets: string[]; place: number } | undefined {
  const fitOf = (bullet: string): number => {
    const isQuoted = named.length >= SHORTEST_QUOTATION && bullet.includes(named);
    return bullet === named ? 2 : Math.max(likeness(bullet, named), isQuoted ? 0.9 : 0);
  };
  return sections
    .flatMap(({ bullets }) => bullets.map((bullet, place) => ({ bullets, place, fit: fitOf(bullet) })))
    .filter(({ fit }) => fit >= least)
    .sort((a, b) => b.fit - a.fit)[0];
}

function mostAskedFirst(edits: readonly Edit[]): Edit[] {
  const agrees = (a: Edit, b: Edit): boolean =>
    a.action === b.action && likeness(a.target ?? a.content, b.target ?? b.content) >= LEAST_LIKENESS;
  return edits
    .map((edit) => ({ edit, votes: edits.filter((other) => agrees(edit, other)).length }))
    .sort((a, b) => b.votes - a.votes)
    .map(({ edit }) => edit);
}

function bulletsOf(guidance: Guidance): string[] {
  return guidance.flatMap(({ bullets }) => bullets);
}
