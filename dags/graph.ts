/** For each unit, its direct prerequisites. Units are their positions in the list. */
export type Needs = readonly (readonly number[])[];

/**
 * Strongly connected components, prerequisites first. Tarjan's algorithm with an explicit stack, since
 * graphlib's recursive one overflows on a chain of 3,000 units.
 */
export function components(needs: Needs): number[][] {
  const UNSEEN = -1;
  const order = new Int32Array(needs.length).fill(UNSEEN);
  const lowest = new Int32Array(needs.length);
  const nextNeed = new Int32Array(needs.length);
  const placed = new Uint8Array(needs.length);
  const open: number[] = [];
  const found: number[][] = [];
  let seen = 0;

  for (let root = 0; root < needs.length; root++) {
    if (order[root] !== UNSEEN) continue;
    const path = [root];
    while (path.length > 0) {
      const unit = path.at(-1)!;
      if (order[unit] === UNSEEN) {
        order[unit] = lowest[unit] = seen++;
        open.push(unit);
      }
      const need = needs[unit]![nextNeed[unit]!];
      if (need === undefined) {
        path.pop();
        if (lowest[unit] !== order[unit]) continue;
        const members = open.splice(open.lastIndexOf(unit));
        for (const member of members) placed[member] = 1;
        found.push(members.sort((a, b) => a - b));
      } else if (order[need] === UNSEEN) {
        path.push(need);
      } else {
        if (!placed[need]) lowest[unit] = Math.min(lowest[unit]!, lowest[need]!);
        nextNeed[unit]!++;
      }
    }
  }
  return found;
}

/** Units that are released together: a single unit, or all the units of a cycle. */
export interface Group {
  units: readonly number[];
  /** Direct prerequisites outside the group. */
  needs: readonly number[];
}

/** A dependency graph in layers. A unit's layer is the number of edges on the longest path to it. */
export class Graph {
  readonly layers: Group[][] = [];
  readonly layerOf: Int32Array;

  constructor(readonly needs: Needs) {
    this.layerOf = new Int32Array(needs.length);
    for (const units of components(needs)) {
      const members = new Set(units);
      const outside = units.flatMap((unit) => needs[unit]!).filter((need) => !members.has(need));
      const layer = outside.reduce((highest, need) => Math.max(highest, this.layerOf[need]! + 1), 0);
      for (const unit of units) this.layerOf[unit] = layer;
      (this.layers[layer] ??= []).push({ units, needs: outside });
    }
  }

  /** All that a unit needs, directly or not. In a cycle that includes itself. */
  ancestors(unit: number): Set<number> {
    const found = new Set(this.needs[unit]);
    for (const ancestor of found) for (const need of this.needs[ancestor]!) found.add(need);
    return found;
  }

  /** Every unit, after its prerequisites. */
  order(): number[] {
    return this.layers.flat().flatMap((group) => group.units);
  }
}

/** A cycle as a path in which each unit needs the next and the last repeats the first, or `null` if there is none. */
export function findCycle(needs: Needs): number[] | null {
  const tangle = components(needs).find(([first, ...rest]) => rest.length > 0 || needs[first!]!.includes(first!));
  if (!tangle) return null;
  const members = new Set(tangle);
  const path = new Map<number, number>();
  let unit = tangle[0]!;
  while (!path.has(unit)) {
    path.set(unit, path.size);
    unit = needs[unit]!.find((need) => members.has(need))!;
  }
  return [...[...path.keys()].slice(path.get(unit)), unit];
}

/** The graph of named units, with each name replaced by its position. Every prerequisite must be in the list. */
export function needsByPosition(units: readonly { id: string; needs: readonly string[] }[]): Needs {
  const positions = new Map(units.map((unit, position) => [unit.id, position]));
  return units.map((unit) => unit.needs.map((id) => positions.get(id)!));
}
