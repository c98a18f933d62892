import { comparePlan, type PlanComparison, type PlanEdge } from '../../dags/plan-comparison.js';
import { matchPlan, type MatchedPlan } from '../../dags/plan-match.js';
import { loadGraph, type GraphSource } from '../../tasks/plans/read.js';
import { quote, suggest } from '../../tasks/wording.js';
import { counted } from '../../traces/figures.js';
import { colours, listed, oneLine, table } from '../../cli/terminal/text.js';

const MOST_EDGES = 15;

export interface PlanResult extends Omit<PlanComparison, 'planHasCycle'>, Omit<MatchedPlan, 'graph'> {
  format: 1;
  nodes: number;
  edges: number;
  /** The units that no item of the plan stands for. */
  missingNodes: string[];
  warnings: string[];
}

/** Scores a plan file against a task or another plan file. `map` is a YAML file of items to units. */
export async function scorePlan(
  planPath: string,
  truthPath: string,
  { map }: { map?: string } = {},
): Promise<PlanResult> {
  const [plan, truth] = [await loadGraph(planPath), await loadGraph(truthPath)];
  const { graph, ...leftOver } = matchPlan(plan, truth.units, map ? await readMap(map, plan, truth) : undefined);
  const { planHasCycle, ...comparison } = comparePlan(graph, truth);
  const planned = new Set(graph.nodes);
  const warnings = [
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

export function planLines(result: PlanResult): string[] {
  const { bold, dim } = colours(process.stdout);
  const figure = (value: number | null): string => value?.toFixed(2) ?? '–';
  const { missingEdges, extraEdges, reversedEdges, unmatched, ambiguous, missingNodes } = result;
  const reversed = new Set(reversedEdges.map(({ from, to }) => JSON.stringify([from, to])));
  const section = (title: string, edges: PlanEdge[]): string[] => {
    const rows = edges.slice(0, MOST_EDGES).map(({ from, to }) => `  ${oneLine(from, 50)} → ${oneLine(to, 50)}`);
    const more = edges.length > MOST_EDGES ? [dim(`  and ${edges.length - MOST_EDGES} more, with --json`)] : [];
    return edges.length > 0 ? ['', bold(`${title} (${edges.length})`), ...rows, ...more] : [];
  };
  const notes = [
    missingNodes.length > 0 && `Not in the plan: ${listed(missingNodes, 10)}`,
    unmatched.length > 0 && `${counted(unmatched.length, 'item')} matched no unit: ${listed(unmatched, 10)}`,
    ...ambiguous
      .slice(0, MOST_EDGES)
      .map(({ node, units }) => `${oneLine(node, 50)} could be any of: ${listed(units)}`),
    unmatched.length + ambiguous.length > 0 && 'Say which unit an item is with --map FILE.',
  ].filter((note) => note !== false);
  return [
    ...table([
      [
        'Edge F1',
        bold(figure(result.edgeF1)),
        dim(`precision ${figure(result.edgePrecision)}, recall ${figure(result.edgeRecall)}`),
      ],
      ['Chain F1', figure(result.chainF1), dim('what knowing only the order would score')],
      ['Closure F1', figure(result.closureF1), dim('over all pairs with a path')],
      ['Reduced F1', figure(result.reducedF1), dim('without implied edges')],
      ['Layer ρ', figure(result.layerRho), dim('rank correlation of layers')],
      ['Critical path', figure(result.criticalPathRatio), dim('layers / items; a chain is 1')],
      ['Width', figure(result.widthRatio), dim('widest layer / the true one')],
    ]),
    ...section(
      'Missing edges',
      missingEdges.filter(({ implied }) => !implied),
    ),
    ...section(
      'Missing, but implied by the plan',
      missingEdges.filter(({ implied }) => implied),
    ),
    ...section('Reversed edges', reversedEdges),
    ...section(
      'Wrong edges',
      extraEdges.filter(({ from, to, implied }) => !implied && !reversed.has(JSON.stringify([from, to]))),
    ),
    ...section(
      'Extra, but implied by the true graph',
      extraEdges.filter(({ implied }) => implied),
    ),
    ...(notes.length > 0 ? ['', ...notes] : []),
  ];
}
