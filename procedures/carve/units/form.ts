import { groupBy } from '../../../dags/collections.js';

/** The pieces that each test fails without, by their ids. */
export type TestNeeds = ReadonlyMap<string, readonly string[]>;

/** A unit, before it has a name. */
export interface Group {
  pieces: string[];
  tests: string[];
}

/**
 * Takes the test that needs the fewest pieces that no group has yet, and makes those pieces a group. The group gets
 * every test that it completes. So each group comes after all that its tests need.
 */
export function formGroups(needs: TestNeeds): Group[] {
  const alike = [...groupBy(needs, ([, pieces]) => pieces.join('\n')).values()];
  let waiting = alike.map((rows) => ({ tests: rows.map(([test]) => test), missing: new Set(rows[0][1]) }));
  waiting = waiting.filter(({ missing }) => missing.size > 0);

  const groups: Group[] = [];
  while (waiting.length > 0) {
    const pieces = [...waiting.reduce((best, next) => (next.missing.size < best.missing.size ? next : best)).missing];
    for (const { missing } of waiting) for (const piece of pieces) missing.delete(piece);
    groups.push({ pieces, tests: waiting.flatMap(({ tests, missing }) => (missing.size === 0 ? tests : [])) });
    waiting = waiting.filter(({ missing }) => missing.size > 0);
  }
  return groups;
}

/** For each group, the positions of the others whose pieces its tests need. */
export function needsOfGroups(groups: readonly Group[], needs: TestNeeds): number[][] {
  const owners = new Map(groups.flatMap(({ pieces }, at) => pieces.map((piece) => [piece, at])));
  return groups.map(({ tests }, at) => {
    const needed = new Set(tests.flatMap((test) => needs.get(test) ?? []));
    return [...new Set([...needed].flatMap((piece) => owners.get(piece) ?? []))].filter((other) => other !== at);
  });
}
