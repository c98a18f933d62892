import type { BacklogState } from '../../dags/backlog.js';
import { matchPlan, type Plan } from '../../dags/plan-match.js';
import { slugOf, type Unit } from '../../tasks/task.js';
import type { TrialContext } from '../trial/context.js';

/** What the workflow needs of the trace and the task to choose units. */
export function backlogState({ task, record, settings }: TrialContext): BacklogState {
  const { line, jobs, claims, standing } = record;
  const unitsWhere = (wanted: (unit: Unit) => boolean): number[] =>
    task.units.filter(wanted).map(({ id }) => line.positionOf(id));
  return {
    plan: settings.route === 'plan' ? planByPosition(record.plan, task.units) : null,
    withoutRequirement: unitsWhere(({ requirement }) => requirement === null),
    claimed: unitsWhere(({ id }) => claims.has(id)),
    verdicts: jobs.triedUnits.map((unit) => [line.positionOf(unit), jobs.verdictsOf(unit)]),
    openJobs: standing.jobs.map(({ round, unit }) => [round, line.positionOf(unit)]),
  };
}

/** A node that names no unit only passes its edges on. A unit that the plan leaves out needs nothing. */
function planByPosition(plan: Plan | null, units: readonly Unit[]): BacklogState['plan'] {
  const matched = plan ? matchPlan(plan, units).graph : { nodes: [], edges: [] };
  // The task's own order would give its graph away.
  const sorted = units.toSorted((a, b) => (slugOf(a) < slugOf(b) ? -1 : 1));
  const nodes = [...new Set([...matched.nodes, ...matched.edges.flat(), ...sorted.map(({ id }) => id)])];
  const nodeOf = new Map(nodes.map((name, node) => [name, node]));
  const needs = nodes.map((): number[] => []);
  for (const [from, to] of matched.edges) needs[nodeOf.get(to)!]!.push(nodeOf.get(from)!);
  const unitOf = new Map(units.map(({ id }, unit) => [id, unit]));
  return { needs, units: nodes.map((name) => unitOf.get(name) ?? null) };
}
