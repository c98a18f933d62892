import { diffArrays } from 'diff';
import { linesOf } from '../task-making/lines.js';

/** Stands for the base where a unit's position is expected. */
export const BASE = -1;
/** Beyond this many differing lines a file counts as rewritten, since a diff's time grows with their square. */
const MAX_EDITS = 4000;

export interface Line {
  /** With its line end, if it has one. */
  text: string;
  addedBy: number;
  removedBy: number | null;
  /** The units that later changed the lines that took its place. */
  overwrittenBy?: Set<number>;
  /** The `overwrittenBy` of each line whose place it took. */
  replaces?: Set<number>[];
}

/** Says whether a unit's work is in place. */
export type Applied = (unit: number) => boolean;

/** Leaving a unit out brings back the lines that it replaced, unless another unit has rewritten that place. */
export function isPresent({ addedBy, removedBy, overwrittenBy }: Line, applied: Applied): boolean {
  if (addedBy !== BASE && !applied(addedBy)) return false;
  return removedBy === null || !(applied(removedBy) || [...(overwrittenBy ?? [])].some(applied));
}

/** Every line that a file ever had, with the units that added and removed it. It gives the file for any set of units. */
export class LineHistory {
  lines: Line[];

  constructor(content: string) {
    this.lines = linesOf(content).map((text) => ({ text, addedBy: BASE, removedBy: null }));
  }

  /** Records the next unit's edit, and returns the earlier units that changed the same lines or the ones next to them. */
  edit(unit: number, content: string): number[] {
    const live = this.lines.filter(({ removedBy }) => removedBy === null);
    const [before, after] = [live.map(({ text }) => text), linesOf(content)];
    const parts = diffArrays(before, after, { maxEditLength: MAX_EDITS }) ?? [
      { removed: true, added: false, value: before },
      { removed: false, added: true, value: after },
    ];
    const insertedBefore = new Map<Line | undefined, Line[]>();
    let next = 0;
    let replaces: Set<number>[] = [];
    for (const { added, removed, value } of parts) {
      if (added) {
        const lines = value.map((text) => ({ text, addedBy: unit, removedBy: null, replaces }));
        insertedBefore.set(live[next], [...(insertedBefore.get(live[next]) ?? []), ...lines]);
        continue;
      }
      replaces = removed ? remove(live.slice(next, next + value.length), unit) : [];
      next += value.length;
    }
    this.lines = this.lines
      .flatMap((line) => [...(insertedBefore.get(line) ?? []), line])
      .concat(insertedBefore.get(undefined) ?? []);
    return this.neighboursOf(unit);
  }

  content(applied: Applied): string {
    return this.lines.flatMap((line) => (isPresent(line, applied) ? [line.text] : [])).join('');
  }

  /** A patch needs one untouched line on each side, so each change reaches to the nearest line that is still there. */
  private neighboursOf(unit: number): number[] {
    const found = new Set<number | null>();
    for (const lines of [this.lines, this.lines.toReversed()]) {
      let isAdjacent = false;
      for (const { addedBy, removedBy } of lines) {
        const isOwn = addedBy === unit || removedBy === unit;
        if (isOwn || isAdjacent) found.add(addedBy).add(removedBy);
        isAdjacent = isOwn || (isAdjacent && removedBy !== null);
      }
    }
    return [...found].filter((other): other is number => other !== null && other !== BASE && other !== unit);
  }
}

/** Marks lines as removed, and returns the `replaces` of those that take their place. */
function remove(lines: readonly Line[], unit: number): Set<number>[] {
  const earlier = new Set(lines.flatMap(({ replaces = [] }) => replaces));
  for (const units of earlier) units.add(unit);
  const overwrittenBy = new Set<number>();
  for (const line of lines) Object.assign(line, { removedBy: unit, overwrittenBy });
  return [...earlier, overwrittenBy];
}
