import { posix } from 'node:path';
import { structuredPatch } from 'diff';
import type { Versions } from './renames.js';

const MAX_LINES = 60;
const MAX_LINE_LENGTH = 300;
const MAX_FILES = 3;
const MAX_EDITS = 2000;

/** A short unified diff, under its file's path. */
export function diffOf(path: string, before: string, after: string): string {
  const [older, newer] = [before, after].map((text) => text.replace(/\r/g, '').replace(/\n?$/, '\n')) as [
    string,
    string,
  ];
  const hunks = structuredPatch('', '', older, newer, '', '', { maxEditLength: MAX_EDITS })?.hunks;
  const lines = hunks?.flatMap((hunk, position) => [...(position > 0 ? [' …'] : []), ...hunk.lines]) ?? [
    ' (rewritten whole)',
  ];
  const shown = lines.slice(0, MAX_LINES).map((line) => line.slice(0, MAX_LINE_LENGTH));
  return [`@@ ${path}`, ...shown, ...(lines.length > MAX_LINES ? [' …'] : [])].join('\n');
}

/** For a test whose own code is as it was: the diffs of the helpers and data that its name or its failure points to. */
export function likeliestDiffs({ older, newer }: Versions, clues: string): string | undefined {
  const scoreOf = (path: string): number =>
    [path, posix.basename(path), posix.parse(path).name, posix.dirname(path)].filter(
      (clue) => clues.includes(clue) && clue !== '.',
    ).length;
  const scores = [...older.keys()].map((path) => ({ path, score: scoreOf(path) }));
  const best = scores.reduce((most, { score }) => Math.max(most, score), 0);
  const diffs = scores
    .filter(({ score }) => score === best)
    .slice(0, MAX_FILES)
    .map(({ path }) => diffOf(path, older.get(path) ?? '', newer.get(path) ?? ''));
  return diffs.join('\n') || undefined;
}
