import { comparePlan, type PlanComparison } from '../../dags/plan-comparison.js';
import { matchPlan, type MatchedPlan } from '../../dags/plan-match.js';
import { loadGraph, type GraphSource, type Reading } from '../../tasks/plans/read.js';
import { quote, suggest } from '../../tasks/wording.js';
import { FORMATS } from '../formats.js';

export interface PlanResult extends Omit<PlanComparison, 'planHasCycle'>, Omit<MatchedPlan, 'graph'> {
  format: 1;
  nodes: number;
  edges: number;
  /** The units that no item of the plan stands for. */
  missingNodes: string[];
  /** How the plan was read, and how the true graph was. */
  reading: Reading;
  againstReading: Reading;
  warnings: string[];
}

/** Scores a plan file against a task or another plan file. `map` is a YAML file of items to units. */
export async function scorePlan(
  planPath: string,
  truthPath: string,
  { map }: { map?: string } = {},
): Promise<PlanResult> {
  const [plan, truth] = [await loadGraph(planPath, FORMATS), await loadGraph(truthPath, FORMATS)];
  const { graph, ...leftOver } = matchPlan(plan, truth.units, map ? await readMap(map, plan, truth) : undefined);
  const { planHasCycle, ...comparison } = comparePlan(graph, truth);
  const planned = new Set(graph.nodes);
  const warnings = [
    ...new Set([...plan.warnings, ...truth.warnings]),
    plan.nodes.length === 0 && `${planPath} has no items.`,
    planHasCycle && `${planPath} has a cycle. Its items share one layer, and reducedF1 is undefined.`,
    !planHasCycle && comparison.reducedF1 === null && `${truthPath} has a cycle, so reducedF1 is undefined.`,
  ].filter((warning) => warning !== false);
  const missingNodes = truth.nodes.filter((node) => !planned.has(node));
  return {
    format: 1,
    nodes: plan.nodes.length,
    edges: plan.edges.length,
    ...comparison,
    missingNodes,
    ...leftOver,
    reading: plan.reading,
    againstReading: truth.reading,
    warnings,
  };
}

async function readMap(path: string, plan: GraphSource, truth: GraphSource): Promise<Map<string, string>> {
  const { readYamlFile } = await import('../../tasks/yaml-file.js');
  const { mapOf, text } = await import('../../tasks/yaml-schema.js');
  const file = await readYamlFile(path);
  const map = file.parse(mapOf(text));
  const [items, units] = [new Set(plan.nodes), new Set(truth.nodes)];
  for (const [item, unit] of map) {
    if (!items.has(item))
      throw file.error([item], `the plan has no item ${quote(item)}. ${suggest(item, items, 'Remove it.')}`);
    if (!units.has(unit))
      throw file.error([item], `there is no unit ${quote(unit)}. ${suggest(unit, units, "Name a unit's id.")}`);
  }
  return map;
}
