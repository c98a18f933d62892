import { comparePlan, type PlanComparison, type PlanEdge, type PlanScores } from '../../dags/plan-comparison.js';
import { matchPlan } from '../../dags/plan-match.js';
import { graphOfUnits, type NamedGraph } from '../../dags/plan-scores.js';
import type { TrialContext } from './context.js';
import { foldUntested, MOST_UNFOLDED } from './fold.js';

/** Comparing every path of more nodes than `compared` takes seconds. */
const MOST = { compared: 3000, unmatched: 50, drawn: 1500, listedOfAKind: 300, inALabel: 200 };

export type EdgeKind = 'reversed' | 'missing' | 'extra' | 'matched';

/** `from` is the prerequisite. A reversed edge points as the plan has it. */
export interface JudgedEdge extends PlanEdge {
  kind: EdgeKind;
  /** The other graph is known to have a longer path for it. */
  implied: boolean;
}

export interface PlanNode {
  id: string;
  label: string;
  kind: 'planned' | 'unplanned' | 'unmatched';
}

export interface Overlay {
  source: 'file' | 'todos';
  versions: number;
  /** Why the plan file that came after this plan cannot be read. */
  fault: string | null;
  /** `null` for a graph that is too large. */
  scores: PlanScores | null;
  hasCycle: boolean;
  counts: Record<EdgeKind, number>;
  listed: JudgedEdge[];
  drawn: { nodes: PlanNode[]; edges: JudgedEdge[] };
  undrawn: { nodes: number; edges: number };
}

/** `unknown` for an imported trial whose files do not tell. */
export type PlanData = Overlay | { malformed: string } | 'none' | 'unknown';

export function planData({ record: { plan, plans, planFault, header } }: TrialContext): PlanData {
  if (!plan && planFault !== null) return { malformed: planFault };
  if (!plan) return header.imported?.unknown.includes('plan') ? 'unknown' : 'none';
  const { units } = header.task;
  const [planned, truth] = [matchPlan(plan, units).graph, graphOfUnits(units)];
  const isSmall = Math.max(planned.nodes.length, units.length) <= MOST.compared;
  const comparison = isSmall ? comparePlan(planned, truth) : null;
  const byKind = judge(planned, truth, comparison);

  const [inPlan, inTask] = [new Set([...planned.nodes, ...planned.edges.flat()]), new Set(truth.nodes)];
  const unmatched = [...inPlan].filter((id) => !inTask.has(id));
  const texts = new Map(plan.nodes.map((id, position) => [id, plan.texts?.[position]]));
  const nodes = [
    ...foldUntested(units)
      .slice(0, MOST_UNFOLDED)
      .map(({ id }): PlanNode => ({ id, label: id, kind: inPlan.has(id) ? 'planned' : 'unplanned' })),
    ...unmatched
      .slice(0, MOST.unmatched)
      .map((id): PlanNode => ({ id, label: (texts.get(id) || id).slice(0, MOST.inALabel), kind: 'unmatched' })),
  ];
  const shown = new Set(nodes.map(({ id }) => id));
  const all = Object.values(byKind).flat();
  const edges = all.filter(({ from, to }) => shown.has(from) && shown.has(to)).slice(0, MOST.drawn);
  const { reversed, missing, extra, matched } = byKind;
  return {
    source: plan.source,
    versions: plans.filter(({ source }) => source === plan.source).length,
    fault: planFault,
    scores: comparison && scoresOf(comparison),
    hasCycle: comparison?.planHasCycle ?? false,
    counts: { reversed: reversed.length, missing: missing.length, extra: extra.length, matched: matched.length },
    listed: Object.values(byKind).flatMap((edges) => edges.slice(0, MOST.listedOfAKind)),
    drawn: { nodes, edges },
    undrawn: { nodes: units.length + unmatched.length - nodes.length, edges: all.length - edges.length },
  };
}

function scoresOf({ missingEdges, extraEdges, reversedEdges, planHasCycle, ...scores }: PlanComparison): PlanScores {
  return scores;
}

/** A reversed edge is one mistake, so it is not also told as a missing one and an extra one. */
function judge(plan: NamedGraph, truth: NamedGraph, paths: PlanComparison | null): Record<EdgeKind, JudgedEdge[]> {
  const keyOf = (from: string, to: string): string => `${from.length} ${from}${to}`;
  const distinct = ({ edges }: NamedGraph): Map<string, PlanEdge> =>
    new Map(edges.filter(([from, to]) => from !== to).map(([from, to]) => [keyOf(from, to), { from, to }]));
  const [planned, actual] = [distinct(plan), distinct(truth)];
  const differing = paths ? [...paths.missingEdges, ...paths.extraEdges] : [];
  const implied = new Set(differing.filter(({ implied }) => implied).map(({ from, to }) => keyOf(from, to)));
  const byKind: Record<EdgeKind, JudgedEdge[]> = { reversed: [], missing: [], extra: [], matched: [] };
  for (const [key, { from, to }] of planned) {
    const kind = actual.has(key) ? 'matched' : actual.has(keyOf(to, from)) ? 'reversed' : 'extra';
    byKind[kind].push({ from, to, kind, implied: implied.has(key) });
  }
  for (const [key, { from, to }] of actual) {
    const isReversed = planned.has(keyOf(to, from)) && !actual.has(keyOf(to, from));
    if (!planned.has(key) && !isReversed) byKind.missing.push({ from, to, kind: 'missing', implied: implied.has(key) });
  }
  return byKind;
}
