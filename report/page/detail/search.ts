import type { Excerpt } from '../../data/context.js';
import type { TranscriptRound } from '../../data/transcript.js';
import { asShown } from '../ui/as-shown.js';
import { isStale, wholeOf, type WholeTexts } from '../whole-texts.js';

/** One text that holds matches. Its tool's name is an entry's text number -1. */
export interface Hit {
  round: number;
  entry: number;
  text: number;
  /** How many matches come before it in the whole transcript. */
  before: number;
}

export interface SearchResult {
  hits: Hit[];
  total: number;
  byRound: Map<number, number>;
}

export const TOOL_NAME = -1;

/** The query as it is typed, in any case. */
export function patternOf(query: string): RegExp | null {
  return query === '' ? null : new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'gi');
}

/** A text that has changed since it was loaded counts as cut again, since only those on show are reloaded. */
export function withWholeTexts(rounds: TranscriptRound[], loaded: WholeTexts, run: string): TranscriptRound[] {
  if (loaded.size === 0) return rounds;
  const current = (text: Excerpt): Excerpt => (isStale(loaded, run, text) ? text : wholeOf(loaded, run, text));
  return rounds.map((round) => ({
    ...round,
    entries: round.entries.map((entry) => ({ ...entry, texts: entry.texts.map(current) })),
  }));
}

export function search(rounds: readonly TranscriptRound[], pattern: RegExp | null): SearchResult {
  const found: SearchResult = { hits: [], total: 0, byRound: new Map() };
  if (!pattern) return found;
  for (const { number: round, entries } of rounds) {
    for (const [entry, { tool = '', texts }] of entries.entries()) {
      for (const [position, text] of [tool, ...texts.map(({ text }) => text)].entries()) {
        const count = asShown(text).match(pattern)?.length;
        if (!count) continue;
        found.hits.push({ round, entry, text: position + TOOL_NAME, before: found.total });
        found.total += count;
        found.byRound.set(round, (found.byRound.get(round) ?? 0) + count);
      }
    }
  }
  return found;
}

export function hitOf({ hits }: SearchResult, match: number): Hit | undefined {
  return hits.findLast(({ before }) => before <= match);
}
