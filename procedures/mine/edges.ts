import { Graph } from '../../dags/graph.js';
import type { Standing } from './hunks.js';

export type Evidence =
  | { kind: 'overlap'; file: string }
  | { kind: 'symbol'; symbol: string; file: string }
  | { kind: 'execution'; reason: string };

/** `to` needs `from`. Units are their positions in the history, so `from` is the smaller. */
export interface Link {
  from: number;
  to: number;
  evidence: Evidence;
}

/** The edges found so far, each with all its evidence. */
export class Edges {
  private readonly needs: Map<number, Evidence[]>[];

  constructor(units: number) {
    this.needs = Array.from({ length: units }, () => new Map<number, Evidence[]>());
  }

  add({ from, to, evidence }: Link): void {
    this.needs[to]!.set(from, [...(this.needs[to]!.get(from) ?? []), evidence]);
  }

  of(unit: number): ReadonlyMap<number, Evidence[]> {
    return this.needs[unit]!;
  }

  graph(): Graph {
    return new Graph(this.needs.map((needs) => [...needs.keys()]));
  }

  /** These units and all that they need. */
  closure(units: Iterable<number>): Set<number> {
    const found = new Set(units);
    for (const unit of found) for (const need of this.needs[unit]!.keys()) found.add(need);
    return found;
  }

  standingOf(unit: number): Standing {
    const ancestors = this.closure(this.of(unit).keys());
    const onward = new Set([unit]);
    const unordered = new Set<number>();
    for (const [other, needs] of this.needs.entries()) {
      if ([...needs.keys()].some((need) => onward.has(need))) onward.add(other);
      if (!onward.has(other) && !ancestors.has(other)) unordered.add(other);
    }
    return { unit, isAncestor: (other) => ancestors.has(other), isUnordered: (other) => unordered.has(other) };
  }
}
