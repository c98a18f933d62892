import type { Graph } from './graph.js';

const MIXED = -1;

/** One of the longest paths, from its first unit to its last. */
export function criticalPath({ layers, layerOf, groups, rankOf }: Graph): number[] {
  const path: number[] = [];
  for (let unit = layers.at(-1)?.[0]?.units[0]; unit !== undefined;) {
    path.push(unit);
    const below = layerOf[unit]! - 1;
    unit = groups[rankOf[unit]!]!.needs.find((need) => layerOf[need] === below);
  }
  return path.reverse();
}

/** Of the consecutive pairs of these units, the share on different branches. A branch is a unit's one root, or "mixed". */
export function branchSwitchRate({ groups, needs: all }: Graph, order: readonly number[]): number | null {
  if (order.length < 2) return null;
  const branches = new Int32Array(all.length);
  for (const { units, needs } of groups) {
    const first = needs.length > 0 ? branches[needs[0]!]! : units[0]!;
    const branch = needs.every((need) => branches[need] === first) ? first : MIXED;
    for (const unit of units) branches[unit] = branch;
  }
  const switches = order.slice(1).filter((unit, index) => branches[unit] !== branches[order[index]!]);
  return switches.length / (order.length - 1);
}
