import { readyNodes, reasonToGiveUp, type Progress } from '../../dags/dispatch.js';
import { Graph } from '../../dags/graph.js';
import { matchPlan } from '../../dags/plan-match.js';
import type { Limits } from '../../dags/stop-rules.js';
import { slugOf, type Unit } from '../../tasks/task.js';
import type { TrialContext } from '../trial/context.js';

/** The units that a worker could take now, by the task's graph or by the agent's plan. */
export function readyUnits(context: TrialContext, limits: Limits): Unit[] {
  const { task, record, settings } = context;
  const { frontier } = record.line.ledger;
  const byGraph = settings.route === 'dag';
  const busy = new Set(record.standing.jobs.map(({ unit }) => unit));

  const isFinished = ({ id, tested, requirement }: Unit): boolean => {
    const { passing, releasedAt } = frontier.units[record.line.positionOf(id)]!;
    if (requirement === null || (byGraph && tested)) return passing || requirement === null;
    const isKnownToFail = settings.feedback.length > 0 && tested && releasedAt !== null && !passing;
    return record.claims.has(id) && !isKnownToFail;
  };
  const progressOf = (unit: Unit | undefined): Progress => {
    if (!unit || (isFinished(unit) && !busy.has(unit.id))) return 'finished';
    return !busy.has(unit.id) && reasonToGiveUp(record.jobs.verdictsOf(unit.id), limits) ? 'given-up' : 'open';
  };
  const { graph, units } = byGraph ? { graph: frontier.graph, units: task.units } : planned(context);
  return readyNodes(
    graph,
    (node) => progressOf(units[node]),
    (node) => byGraph && units[node]!.tested,
  )
    .map((node) => units[node]!)
    .filter(({ id }) => !busy.has(id));
}

/** A node that names no unit only passes its edges on. A unit that the plan leaves out needs nothing. */
function planned({ task, record }: TrialContext): { graph: Graph; units: (Unit | undefined)[] } {
  const plan = record.plan ? matchPlan(record.plan, task.units).graph : { nodes: [], edges: [] };
  // The task's own order would give its graph away.
  const sorted = task.units.toSorted((a, b) => (slugOf(a) < slugOf(b) ? -1 : 1));
  const nodes = [...new Set([...plan.nodes, ...plan.edges.flat(), ...sorted.map(({ id }) => id)])];
  const positions = new Map(nodes.map((node, position) => [node, position]));
  const needs = nodes.map((): number[] => []);
  for (const [from, to] of plan.edges) needs[positions.get(to)!]!.push(positions.get(from)!);
  const byId = new Map(task.units.map((unit) => [unit.id, unit]));
  return { graph: new Graph(needs), units: nodes.map((node) => byId.get(node)) };
}
