import { comparePlan, type PlanComparison, type PlanEdge, type PlanScores } from '../../dags/plan-comparison.js';
import { matchPlan } from '../../dags/plan-match.js';
import { graphOfUnits, type NamedGraph } from '../../dags/plan-scores.js';
import type { TrialContext } from './context.js';
import { foldUntested, MOST_UNFOLDED } from './fold.js';

const MOST = { strangers: 50, drawn: 1500, listedOfAKind: 300, inALabel: 200 };

export type EdgeKind = 'reversed' | 'missing' | 'extra' | 'matched';

/** `from` is the prerequisite. A reversed edge points as the plan has it. */
export interface JudgedEdge extends PlanEdge {
  kind: EdgeKind;
  /** The other graph has a longer path for it. */
  implied?: boolean;
}

export interface PlanNode {
  id: string;
  label: string;
  kind: 'planned' | 'unplanned' | 'stranger';
}

export interface Overlay {
  source: 'file' | 'todos';
  versions: number;
  scores: PlanScores;
  hasCycle: boolean;
  counts: Record<EdgeKind, number>;
  listed: JudgedEdge[];
  drawn: { nodes: PlanNode[]; edges: JudgedEdge[] };
  undrawn: { nodes: number; edges: number };
}

/** `unknown` for an imported trial whose files do not tell. */
export type PlanData = Overlay | 'none' | 'unknown';

export function planData({ record: { plan, plans, header } }: TrialContext): PlanData {
  if (!plan) return header.imported?.unknown.includes('plan') ? 'unknown' : 'none';
  const { units } = header.task;
  const [planned, truth] = [matchPlan(plan, units).graph, graphOfUnits(units)];
  const comparison = comparePlan(planned, truth);
  const { missingEdges, extraEdges, reversedEdges, planHasCycle, ...scores } = comparison;
  const byKind = judge(truth, comparison);

  const [inPlan, inTask] = [new Set([...planned.nodes, ...planned.edges.flat()]), new Set(truth.nodes)];
  const strangers = [...inPlan].filter((id) => !inTask.has(id));
  const texts = new Map(plan.nodes.map((id, position) => [id, plan.texts?.[position]]));
  const nodes = [
    ...foldUntested(units)
      .slice(0, MOST_UNFOLDED)
      .map(({ id }): PlanNode => ({ id, label: id, kind: inPlan.has(id) ? 'planned' : 'unplanned' })),
    ...strangers
      .slice(0, MOST.strangers)
      .map((id): PlanNode => ({ id, label: (texts.get(id) || id).slice(0, MOST.inALabel), kind: 'stranger' })),
  ];
  const shown = new Set(nodes.map(({ id }) => id));
  const all = Object.values(byKind).flat();
  const edges = all.filter(({ from, to }) => shown.has(from) && shown.has(to)).slice(0, MOST.drawn);
  const { reversed, missing, extra, matched } = byKind;
  return {
    source: plan.source,
    versions: plans.filter(({ source }) => source === plan.source).length,
    scores,
    hasCycle: planHasCycle,
    counts: { reversed: reversed.length, missing: missing.length, extra: extra.length, matched: matched.length },
    listed: Object.values(byKind).flatMap((edges) => edges.slice(0, MOST.listedOfAKind)),
    drawn: { nodes, edges },
    undrawn: { nodes: units.length + strangers.length - nodes.length, edges: all.length - edges.length },
  };
}

/** A reversed edge is one mistake, so it is not also told as a missing one and an extra one. */
function judge(
  truth: NamedGraph,
  { missingEdges, extraEdges, reversedEdges }: PlanComparison,
): Record<EdgeKind, JudgedEdge[]> {
  const keyOf = (from: string, to: string): string => JSON.stringify([from, to]);
  const keysOf = (edges: PlanEdge[]): Set<string> => new Set(edges.map(({ from, to }) => keyOf(from, to)));
  const [reversed, missing] = [keysOf(reversedEdges), keysOf(missingEdges)];
  const trueEdges = new Map(truth.edges.map(([from, to]) => [keyOf(from, to), { from, to }]));
  const matched = [...trueEdges].filter(([key, { from, to }]) => from !== to && !missing.has(key));
  const as = (kind: EdgeKind, edges: PlanEdge[]): JudgedEdge[] => edges.map((edge) => ({ ...edge, kind }));
  const onlyMissing = missingEdges.filter(({ from, to }) => !reversed.has(keyOf(to, from)));
  const onlyExtra = extraEdges.filter(({ from, to }) => !reversed.has(keyOf(from, to)));
  const onlyMatched = matched.map(([, edge]) => edge);
  return {
    reversed: as('reversed', reversedEdges),
    missing: as('missing', onlyMissing),
    extra: as('extra', onlyExtra),
    matched: as('matched', onlyMatched),
  };
}
