import { isPresent, type Applied, type Line, type LineHistory } from './line-history.js';

/** How the other units are ordered relative to one. */
export interface UnitOrder {
  unit: number;
  isAncestor: Applied;
  /** Neither an ancestor nor a descendant, so it may or may not have been applied first. */
  isUnordered: Applied;
}

interface Row {
  sign: ' ' | '+' | '-';
  text: string;
}

export interface Hunk {
  oldStart: number;
  newStart: number;
  rows: Row[];
}

/** A unit's hunks. Their context stops short of any line that an unordered unit changes, so they apply in any order. */
export function hunksOf(lineHistory: LineHistory, order: UnitOrder, context: number): Hunk[] {
  const rows = lineHistory.lines.flatMap((line) => rowOf(line, order));
  const kept = rows.map(() => false);
  for (const step of [1, -1]) {
    let left = 0;
    for (let at = step > 0 ? 0 : rows.length - 1; rows[at]; at += step) {
      const { sign, isUncertain } = rows[at]!;
      left = isUncertain ? 0 : sign === ' ' ? left - 1 : context + 1;
      kept[at] ||= left > 0;
    }
  }
  const hunks: Hunk[] = [];
  let [oldLine, newLine] = [1, 1];
  for (const [at, { sign, text }] of rows.entries()) {
    // git ties a hunk at line 1 to the top of the file, where an unordered unit may have added lines.
    const shift = at > 0 && oldLine === 1 ? 1 : 0;
    if (kept[at] && !kept[at - 1]) hunks.push({ oldStart: oldLine + shift, newStart: newLine + shift, rows: [] });
    if (kept[at]) hunks.at(-1)!.rows.push({ sign: sign!, text });
    if (sign === ' ' || sign === '-') oldLine++;
    if (sign === ' ' || sign === '+') newLine++;
  }
  return hunks;
}

/** A line that only an unordered unit adds has no sign. */
function rowOf(line: Line, order: UnitOrder): { sign: Row['sign'] | null; text: string; isUncertain: boolean }[] {
  const { unit, isAncestor, isUnordered } = order;
  const { text, addedBy, removedBy } = line;
  if (addedBy === unit || removedBy === unit) return [{ sign: addedBy === unit ? '+' : '-', text, isUncertain: false }];
  const isUncertain = isUnordered(addedBy) || (removedBy !== null && isUnordered(removedBy));
  if (isPresent(line, isAncestor)) return [{ sign: ' ', text, isUncertain }];
  return isUncertain ? [{ sign: null, text, isUncertain }] : [];
}

/** Whether git could put the hunk in a second place, once other patches have moved the lines. */
export function fitsTwice({ rows, oldStart }: Hunk, content: string): boolean {
  const isAnchored = oldStart === 1 || rows.at(-1)!.sign !== ' ';
  if (isAnchored) return false;
  const sought = `\n${rows.flatMap(({ sign, text }) => (sign === '+' ? [] : [text])).join('')}`;
  return `\n${content}`.indexOf(sought) !== `\n${content}`.lastIndexOf(sought);
}
