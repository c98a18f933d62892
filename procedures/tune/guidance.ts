import { clipped } from '../../traces/printable.js';

export const MAX_GUIDANCE_CHARACTERS = 3000;
/** With these two limits, the most edits that an iteration may make always fit in the file together. */
const MAX_BULLET_CHARACTERS = 500;
const MAX_TITLE_CHARACTERS = 40;

/** A code span, a path, a file name, a call, a flag or a compound identifier. */
const SPECIFIC = /`[^`]+`|\w\/\w|\w{2}\.[a-z]\w|\w\(\)|\s--\w|[a-z][A-Z]|\w_\w/;

export interface Section {
  title: string;
  bullets: string[];
}

export type Guidance = Section[];

export function renderGuidance(guidance: Guidance): string {
  return guidance
    .filter(({ bullets }) => bullets.length > 0)
    .map(({ title, bullets }) => `### ${title}\n${bullets.map((bullet) => `- ${bullet}\n`).join('')}`)
    .join('\n');
}

export function asBullet(text: string): string {
  return clipped(oneLine(text).replace(/^(?:[-*•](?: |$))+/, ''), MAX_BULLET_CHARACTERS);
}

export function asTitle(text: string): string {
  return clipped(oneLine(text).replace(/^[# ]+/, ''), MAX_TITLE_CHARACTERS) || 'Notes';
}

/** The share of their words that two texts have in common, from 0 to 1. */
export function likeness(one: string, other: string): number {
  const [a, b] = [wordsOf(one), wordsOf(other)];
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared === 0 ? Number(one === other) : shared / (a.size + b.size - shared);
}

/** Drops bullets until the file fits: generic ones first, and then from the end of the fullest section. */
export function withinLimit(
  guidance: Guidance,
  spared: ReadonlySet<string> = new Set(),
): { guidance: Guidance; dropped: string[] } {
  const sections = guidance.map(({ title, bullets }) => ({ title, bullets: [...bullets] }));
  const worth = (bullet: string): number => (spared.has(bullet) ? 2 : Number(SPECIFIC.test(bullet)));
  const dropped: string[] = [];
  while (renderGuidance(sections).length > MAX_GUIDANCE_CHARACTERS) {
    const [least] = sections
      .flatMap(({ bullets }) => bullets.map((bullet, place) => ({ bullets, place, worth: worth(bullet) })))
      .sort((a, b) => a.worth - b.worth || b.place - a.place);
    dropped.push(...least!.bullets.splice(least!.place, 1));
  }
  return { guidance: sections.filter(({ bullets }) => bullets.length > 0), dropped };
}

function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ').trim();
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}_]+/gu));
}
