import { sumBy } from '../../dags/collections.js';
import { share } from '../../dags/ledger.js';
import type { PatchLikeness } from '../../dags/patch-likeness.js';
import { comparePlan, type PlanScores } from '../../dags/plan-comparison.js';
import { matchPlan } from '../../dags/plan-match.js';
import { graphOfUnits, scoreEdges } from '../../dags/plan-scores.js';
import { branchSwitchRate } from '../../dags/shape.js';
import { jensenShannon, mean } from '../../dags/statistics.js';
import type { TrialRecord } from '../record.js';

export interface TrialPlanScores extends PlanScores {
  branchSwitchRate: number | null;
  /** Set if the agent was given the true graph, so that its plan may be a copy. */
  graphShown?: true;
}

export interface PlanFault {
  /** Set if the agent left a plan file that cannot be read: the reason. Any scores are of an earlier plan. */
  planFault?: string;
}

export interface PlanVersion {
  round: number;
  source: 'file' | 'todos';
  nodes: number;
  edges: number;
  edgeF1: number;
}

export interface AuthoredTests {
  count: number;
  failToPass: number | null;
  ratio: number | null;
  placementJsd: number | null;
}

export function planScores(record: TrialRecord): TrialPlanScores | null {
  const { plan, header } = record;
  if (!plan) return null;
  const { units } = header.task;
  const { missingEdges, extraEdges, reversedEdges, planHasCycle, ...scores } = comparePlan(
    matchPlan(plan, units).graph,
    graphOfUnits(units),
  );
  return {
    ...scores,
    branchSwitchRate: branchSwitches(record),
    ...(header.settings.showGraph && { graphShown: true }),
  };
}

export function branchSwitches({ header, line, claims }: TrialRecord): number | null {
  // LoopsBench does not keep the order of the claims.
  if (header.imported) return null;
  return branchSwitchRate(
    line.ledger.frontier.graph,
    [...claims.keys()].map((unit) => line.positionOf(unit)),
  );
}

export function planVersions({ plans, header: { task } }: TrialRecord): PlanVersion[] {
  if (plans.length === 0) return [];
  const truth = graphOfUnits(task.units);
  return plans.map((plan) => {
    const { round, source, nodes, edges } = plan;
    return {
      round,
      source,
      nodes: nodes.length,
      edges: edges.length,
      edgeF1: scoreEdges(matchPlan(plan, task.units).graph, truth).edgeF1,
    };
  });
}

export function patchScores({ work, line }: TrialRecord): PatchLikeness | null {
  const done = work?.patches?.filter(({ unit }) => line.ledger.state(line.positionOf(unit)) === 'done') ?? [];
  if (done.length === 0) return null;
  return {
    lengthRatio: mean(done.map(({ lengthRatio }) => lengthRatio))!,
    jaccard: mean(done.map(({ jaccard }) => jaccard))!,
  };
}

export function authoredTestScores({ work, header, line, endState }: TrialRecord): AuthoredTests | null {
  const tests = work?.authoredTests;
  if (!tests) return null;
  const { units } = header.task;
  const own = units.map(
    ({ lockedTests }, unit) =>
      lockedTests?.length ?? line.ledger.tally(unit)?.total ?? endState?.get(unit)?.tests.size ?? 0,
  );
  const placed = units.map(() => 0);
  for (const { unit } of tests) if (unit !== null) placed[line.positionOf(unit)]!++;
  return {
    count: tests.length,
    failToPass: mean(tests.flatMap(({ failToPass }) => (failToPass === null ? [] : [Number(failToPass)]))),
    ratio: share(tests.length, sumBy(own, Number)),
    placementJsd: jensenShannon(placed, own),
  };
}
