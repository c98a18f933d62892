/** For each unit, its direct prerequisites. Units are their positions in the list. */
export type Needs = readonly (readonly number[])[];

/**
 * Strongly connected components, prerequisites first. Tarjan's algorithm with an explicit stack, since
 * a recursive one overflows on a chain of 3,000 units.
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
  /** Layer after layer. A group's position here is its rank. */
  readonly groups: readonly Group[];
  readonly rankOf: Int32Array;
  private dependents: { starts: Int32Array; ranks: Int32Array } | undefined;

  constructor(readonly needs: Needs) {
    this.layerOf = new Int32Array(needs.length);
    for (const units of components(needs)) {
      const outside = needsOutside(units, needs);
      const layer = outside.reduce((highest, need) => Math.max(highest, this.layerOf[need]! + 1), 0);
      for (const unit of units) this.layerOf[unit] = layer;
      const group = { units, needs: outside };
      if (layer < this.layers.length) this.layers[layer]!.push(group);
      else this.layers.push([group]);
    }
    this.groups = this.layers.flat();
    this.rankOf = new Int32Array(needs.length);
    this.groups.forEach(({ units }, rank) => units.forEach((unit) => (this.rankOf[unit] = rank)));
  }

  /** The ranks of the groups that need this unit directly. */
  neededBy(unit: number): Int32Array {
    const { starts, ranks } = (this.dependents ??= dependentsOf(this));
    return ranks.subarray(starts[unit], starts[unit + 1]);
  }

  /** All that a unit needs, directly or not. In a cycle that includes itself. */
  ancestors(unit: number): Set<number> {
    const found = new Set(this.needs[unit]);
    for (const ancestor of found) for (const need of this.needs[ancestor]!) found.add(need);
    return found;
  }

  /** Every unit, after its prerequisites. */
  order(): number[] {
    return this.groups.flatMap((group) => group.units);
  }
}

function needsOutside(units: readonly number[], needs: Needs): readonly number[] {
  const first = units[0]!;
  if (units.length === 1 && !needs[first]!.includes(first)) return needs[first]!;
  const members = new Set(units);
  return units.flatMap((unit) => needs[unit]!).filter((need) => !members.has(need));
}

/** Every unit's dependents in one list, and where each unit's begin. */
function dependentsOf({ needs, groups }: Graph): { starts: Int32Array; ranks: Int32Array } {
  const starts = new Int32Array(needs.length + 1);
  for (const group of groups) for (const need of group.needs) starts[need]!++;
  for (let unit = 1; unit < starts.length; unit++) starts[unit]! += starts[unit - 1]!;
  const ranks = new Int32Array(starts.at(-1)!);
  groups.forEach((group, rank) => group.needs.forEach((need) => (ranks[--starts[need]!] = rank)));
  return { starts, ranks };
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

export function positionsOf(units: readonly { id: string }[]): Map<string, number> {
  const positions = new Map<string, number>();
  units.forEach(({ id }, position) => positions.set(id, position));
  return positions;
}

/** The graph of named units, with each name replaced by its position. Every prerequisite must be in the list. */
export function needsByPosition(
  units: readonly { id: string; needs: readonly string[] }[],
  positions: ReadonlyMap<string, number> = positionsOf(units),
): Needs {
  return units.map((unit) => unit.needs.map((id) => positions.get(id)!));
}
