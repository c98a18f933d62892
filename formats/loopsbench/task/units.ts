import { findCycle, Graph, needsByPosition } from '../../../dags/graph.js';
import { slugOf, type Unit } from '../../../tasks/task.js';
import { quote } from '../../../tasks/wording.js';
import type { Requirement } from './requirements.js';
import type { LoopsBenchSpec, UnitTests } from './spec.js';
import type { TestFiles } from './test-files.js';
import type { DagNode } from './unit-dag.js';

const CATCH_ALL = 'other-tests';

export interface LinkedUnits extends Pick<LoopsBenchSpec, 'tests' | 'lastUnit'> {
  units: Unit[];
  warnings: string[];
}

/** Joins the graph's nodes, the requirements and the test folders into units. */
export function linkUnits(nodes: Map<string, DagNode>, requirements: Requirement[], files: TestFiles): LinkedUnits {
  const byId = new Map([...nodes].map(([id, { needs }]) => [id, newUnit(id, [...needs])]));
  attachRequirements(byId, requirements);
  const units = [...byId.values()];
  const tests = findTests(units, nodes, files);
  const tested = new Set(tests.map(({ unit }) => unit));
  for (const unit of units) unit.tested = tested.has(unit.id);

  const warnings: string[] = [];
  const lacking = units.filter(({ id, tested }) => !tested && nodes.get(id)?.hasTests);
  if (lacking[0]) {
    const which = `${quote(lacking[0].id)}${lacking.length > 1 ? ` and ${lacking.length - 1} more` : ''}`;
    warnings.push(`tests/ has no folder for ${which}, despite has_tests. Such a unit counts as untested.`);
  }
  const needs = needsByPosition(units);
  const cycle = findCycle(needs);
  if (cycle) warnings.push(`${quote(units[cycle[0]!]!.id)} is in a cycle, whose units are released together.`);

  const defined = new Set(tests.flatMap(({ names }) => names));
  if (tests.length > 0 && files.topLevel.every((name) => defined.has(name))) {
    const last = new Graph(needs).order().findLast((position) => units[position]!.tested)!;
    return { units, tests, lastUnit: units[last]!.id, warnings };
  }
  const catchAll = { ...newUnit(freeId(CATCH_ALL, byId), [...tested]), title: 'The tests of no unit', tested: true };
  return { units: [...units, catchAll], tests, lastUnit: catchAll.id, warnings };
}

/** The names that files may have for a unit. */
export function aliasesOf(unit: Unit): string[] {
  return [...new Set([unit.id, `pr_${unit.id}`, slugOf(unit)])];
}

function newUnit(id: string, needs: string[]): Unit {
  return { id, requirement: null, needs, scope: [], tested: false, test: null, match: [] };
}

/** A requirement that finds no node of its own becomes a unit, since the agent must still claim it. */
function attachRequirements(units: Map<string, Unit>, requirements: Requirement[]): void {
  const byLowerCase = new Map([...units.values()].map((unit) => [unit.id.toLowerCase(), unit]));
  for (const { slug, title, text, unitNames } of requirements) {
    const node = unitNames.map((name) => units.get(name) ?? byLowerCase.get(name.toLowerCase())).find(Boolean);
    const unit =
      node?.requirement === null ? node : newUnit(freeId(node ? slug : unitNames[0]!, units), node?.needs ?? []);
    units.set(unit.id, Object.assign(unit, { requirement: text }, slug !== unit.id && { slug }, title && { title }));
  }
}

/** A unit counts as tested only if some test could be known for its own. Otherwise it would never pass. */
function findTests(units: Unit[], nodes: Map<string, DagNode>, { folders, hasUnitRunner }: TestFiles): UnitTests[] {
  const ids = new Set(units.map(({ id }) => id));
  const byLowerCase = new Map([...folders.keys()].map((name) => [name.toLowerCase(), name]));
  // A slug that is another unit's id names that unit.
  const ownAliases = (unit: Unit): string[] => aliasesOf(unit).filter((name) => name === unit.id || !ids.has(name));
  const inFolders = units.flatMap((unit) => {
    if (nodes.get(unit.id)?.hasTests === false) return [];
    const aliases = ownAliases(unit);
    const folder = aliases
      .map((name) => (folders.has(name) ? name : byLowerCase.get(name.toLowerCase())))
      .find(Boolean);
    return folder ? [{ unit: unit.id, aliases: [...new Set([...aliases, folder])], names: folders.get(folder)! }] : [];
  });
  if (inFolders.length > 0 || !hasUnitRunner) return inFolders;
  return units
    .filter(({ id }) => nodes.get(id)?.hasTests)
    .map((unit) => ({ unit: unit.id, aliases: ownAliases(unit), names: [] }));
}

function freeId(wanted: string, taken: Map<string, Unit>): string {
  return taken.has(wanted) ? freeId(`${wanted}+`, taken) : wanted;
}
