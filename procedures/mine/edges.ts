import { Graph } from '@dagrejs/graphlib';
import type { UnitOrder } from './hunks.js';

export type Evidence =
  | { kind: 'overlap'; file: string }
  | { kind: 'symbol'; symbol: string; file: string }
  | { kind: 'execution'; reason: string };

/** `to` needs `from`. Units are their positions in the history, so `from` is the smaller. */
export interface Edge {
  from: number;
  to: number;
  evidence: Evidence;
}

/** The graph of the edges found so far. An edge's label is all its evidence. */
export class Edges {
  private readonly graph = new Graph<unknown, unknown, Evidence[]>();

  constructor(units: number) {
    for (let unit = 0; unit < units; unit++) this.graph.setNode(`${unit}`);
  }

  add({ from, to, evidence }: Edge): void {
    this.graph.setEdge(`${from}`, `${to}`, [...this.evidence(from, to), evidence]);
  }

  evidence(from: number, to: number): Evidence[] {
    return this.graph.edge(`${from}`, `${to}`) ?? [];
  }

  /** A unit's direct prerequisites, in the order in which they were found. */
  needsOf(unit: number): number[] {
    return (this.graph.inEdges(`${unit}`) || []).map(({ v }) => Number(v));
  }

  withAncestors(units: Iterable<number>): Set<number> {
    return reachable(units, (unit) => this.needsOf(unit));
  }

  orderAround(unit: number): UnitOrder {
    const ancestors = this.withAncestors(this.needsOf(unit));
    const later = reachable([unit], (other) => (this.graph.successors(`${other}`) || []).map(Number));
    return {
      unit,
      isAncestor: (other) => ancestors.has(other),
      isUnordered: (other) => this.graph.hasNode(`${other}`) && !ancestors.has(other) && !later.has(other),
    };
  }

  /** The number of units on the longest path. */
  countLayers(): number {
    const depths: number[] = [];
    for (let unit = 0; unit < this.graph.nodeCount(); unit++)
      depths.push(1 + Math.max(0, ...this.needsOf(unit).map((need) => depths[need]!)));
    return new Set(depths).size;
  }
}

/** graphlib's own searches recurse, and would overflow the stack on a long chain. */
function reachable(starts: Iterable<number>, next: (unit: number) => number[]): Set<number> {
  const found = new Set(starts);
  for (const unit of found) for (const other of next(unit)) found.add(other);
  return found;
}
