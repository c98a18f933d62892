import type { Graph } from './graph.js';

const MIXED = -1;

/** One of the longest paths, from its first unit to its last. */
export function criticalPath({ layers, layerOf }: Graph): number[] {
  const groupOf = new Map(layers.flat().flatMap((group) => group.units.map((unit) => [unit, group] as const)));
  const path: number[] = [];
  for (let unit = layers.at(-1)?.[0]?.units[0]; unit !== undefined;) {
    path.push(unit);
    const below = layerOf[unit]! - 1;
    unit = groupOf.get(unit)!.needs.find((need) => layerOf[need] === below);
  }
  return path.reverse();
}

/** Of the consecutive pairs of these units, the share on different branches. A branch is a unit's one root, or "mixed". */
export function branchSwitchRate({ layers }: Graph, order: readonly number[]): number | null {
  const branches = new Map<number, number>();
  for (const { units, needs } of layers.flat()) {
    const [first = units[0]!, ...others] = new Set(needs.map((need) => branches.get(need)!));
    for (const unit of units) branches.set(unit, others.length > 0 ? MIXED : first);
  }
  const switches = order.slice(1).filter((unit, index) => branches.get(unit) !== branches.get(order[index]!));
  return order.length < 2 ? null : switches.length / (order.length - 1);
}
