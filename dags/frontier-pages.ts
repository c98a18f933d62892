import { Frontier } from './frontier.js';
import { Graph } from './graph.js';

/** A frontier in compact pages, since a workflow's payload is 2 MB at most. */

const NUMBERS_PER_PAGE = 100_000;
const NEVER = -1;

const [UNTESTED, TESTED, RETIRED] = [0, 1, 2];

type Row = [kind: number, passing: number, releasedAt: number, doneAt: number, ...needs: number[]];

export interface FrontierPage {
  rows: Row[];
  last: boolean;
}

export function pageOf({ units, graph }: Frontier, from: number): FrontierPage {
  const rows: Row[] = [];
  let size = 0;
  for (let unit = from; unit < units.length && size < NUMBERS_PER_PAGE; unit++) {
    const { tested, retired, passing, releasedAt, doneAt } = units[unit]!;
    const kind = retired ? RETIRED : tested ? TESTED : UNTESTED;
    const row: Row = [kind, Number(passing), releasedAt ?? NEVER, doneAt ?? NEVER, ...graph.needs[unit]!];
    rows.push(row);
    size += row.length;
  }
  return { rows, last: from + rows.length === units.length };
}

export async function frontierFromPages(
  first: FrontierPage,
  fetch: (from: number) => Promise<FrontierPage>,
): Promise<Frontier> {
  let { rows, last } = first;
  while (!last) {
    const page = await fetch(rows.length);
    [rows, last] = [rows.concat(page.rows), page.last];
  }
  const units = rows.map(([kind, passing, releasedAt, doneAt]) => ({
    tested: kind !== UNTESTED,
    ...(kind === RETIRED && { retired: true as const }),
    passing: passing === 1,
    releasedAt: releasedAt === NEVER ? null : releasedAt,
    doneAt: doneAt === NEVER ? null : doneAt,
  }));
  return new Frontier(new Graph(rows.map((row) => row.slice(4))), units);
}
