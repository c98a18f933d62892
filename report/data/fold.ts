import { Graph, needsByPosition } from '../../dags/graph.js';

/** A graph of up to this many units is shown whole. */
export const MOST_UNFOLDED = 400;
/** More edges than this into one unit cannot be read, and would make folding quadratic. */
const MOST_INDIRECT = 4;

interface Foldable {
  id: string;
  needs: readonly string[];
  tested: boolean;
}

/** `needs` are its own prerequisites that are left, and `through` the nearest that it needs by way of folded units. */
type Folded<Unit extends Foldable> = Unit & { through: string[] };

/** The tested units of a large graph, in their order. A small graph keeps all its units. */
export function foldUntested<Unit extends Foldable>(units: readonly Unit[], most = MOST_UNFOLDED): Folded<Unit>[] {
  if (units.length <= most) return units.map((unit) => ({ ...unit, through: [] }));
  const graph = new Graph(needsByPosition(units));
  const isKept = (unit: number): boolean => units[unit]!.tested;
  const nearest = (found: number[]): number[] =>
    [...new Set(found)].sort((a, b) => graph.layerOf[b]! - graph.layerOf[a]!).slice(0, MOST_INDIRECT);

  const standIns = new Array<number[]>(units.length);
  for (const group of graph.groups) {
    const inCycle = group.units.filter(isKept);
    const found = nearest(inCycle.length > 0 ? inCycle : group.needs.flatMap((need) => standIns[need]!));
    for (const unit of group.units) standIns[unit] = isKept(unit) ? [unit] : found;
  }

  const ids = (positions: number[]): string[] => positions.map((position) => units[position]!.id);
  return units.flatMap((unit, position) => {
    if (!unit.tested) return [];
    const needs = graph.needs[position]!;
    const direct = new Set(needs.filter(isKept));
    const indirect = needs.flatMap((need) => standIns[need]!).filter((need) => need !== position && !direct.has(need));
    return [{ ...unit, needs: ids([...direct]), through: ids(nearest(indirect)) }];
  });
}
