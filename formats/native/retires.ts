import { Graph, needsByPosition, positionsOf } from '../../dags/graph.js';
import type { Unit } from '../../tasks/task.js';
import { quote, suggest } from '../../tasks/wording.js';
import type { YamlFile } from '../../tasks/yaml-file.js';
import type { PawlYaml } from './schema.js';

/** Adds each unit's `retires`. Without stages every unit is shown at once, so a retired one is simply untested. */
export function withRetirements(file: YamlFile, task: PawlYaml, units: Unit[]): { units: Unit[]; warnings: string[] } {
  const retiresOf = ({ id }: Unit): string[] => [...new Set(task.units.get(id)?.retires)];
  const retired = new Set(units.flatMap(retiresOf));
  if (retired.size === 0) return { units, warnings: [] };
  checkAncestry(file, units, retiresOf);
  if (task.staged) {
    const staged = units.map((unit) => (retiresOf(unit).length > 0 ? { ...unit, retires: retiresOf(unit) } : unit));
    return { units: staged, warnings: [] };
  }
  const live = units.map((unit) => (retired.has(unit.id) ? { ...unit, tested: false, test: null, match: [] } : unit));
  if (!live.some(({ tested }) => tested))
    throw file.error(['units'], 'every tested unit is retired from the start. Add "staged: true".');
  const warning = `without "staged: true", these units are retired from the start, and never tested: ${[...retired].join(', ')}.`;
  return { units: live, warnings: [warning] };
}

/** Any other unit could be retired before the agent had seen it. */
function checkAncestry(file: YamlFile, units: Unit[], retiresOf: (unit: Unit) => string[]): void {
  const positions = positionsOf(units);
  const graph = new Graph(needsByPosition(units, positions));
  for (const [position, unit] of units.entries()) {
    if (retiresOf(unit).length === 0) continue;
    const ancestors = new Set([...graph.ancestors(position)].map((ancestor) => units[ancestor]?.id));
    const stray = retiresOf(unit).find((id) => !ancestors.has(id));
    if (stray === undefined) continue;
    const problem = positions.has(stray)
      ? `${quote(stray)}, which it does not build on. Add that unit to its "needs".`
      : `the unknown unit ${quote(stray)}. ${suggest(stray, [...positions.keys()], 'Remove it.')}`;
    throw file.error(['units', unit.id, 'retires'], `unit ${quote(unit.id)} retires ${problem}`);
  }
}
