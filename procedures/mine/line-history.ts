import { diffArrays } from 'diff';

/** Stands for the base where a unit's position is expected. */
export const BASE = -1;
/** Beyond this many differing lines a file counts as rewritten, since a diff's time grows with their square. */
const MAX_EDITS = 4000;

export interface Line {
  /** With its line end, if it has one. */
  text: string;
  addedBy: number;
  removedBy: number | null;
}

/** Says whether a unit's work is in place. */
export type Applied = (unit: number) => boolean;

export function linesOf(content: string): string[] {
  return content.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function isPresent({ addedBy, removedBy }: Line, applied: Applied): boolean {
  return (addedBy === BASE || applied(addedBy)) && !(removedBy !== null && applied(removedBy));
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
    for (const { added, removed, value } of parts) {
      if (added) {
        const lines = value.map((text) => ({ text, addedBy: unit, removedBy: null }));
        insertedBefore.set(live[next], [...(insertedBefore.get(live[next]) ?? []), ...lines]);
        continue;
      }
      if (removed) for (const line of live.slice(next, next + value.length)) line.removedBy = unit;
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
