import { Graph as Digraph } from '@dagrejs/graphlib';
import { matchPlan } from '../../dags/plan-match.js';
import type { Stop } from '../../dags/steps.js';
import { UNJUDGED } from '../../dags/verdicts.js';
import type { TrialRecord } from '../record.js';

const MOST_BLOCKERS = 20;

/** Why a tested unit is not done. These are rules over the trace, not proof. */
export type Explanation =
  | { cause: 'infrastructure'; evidence: { error: string } }
  | { cause: 'unjudged'; evidence: { reason: string } }
  | { cause: 'state'; evidence: { checkpoint: number; round: number; files: string[] | null } }
  | { cause: 'blocked'; evidence: { blockedBy: string[] } }
  | { cause: 'plan'; evidence: { missingNode: string } | { missingEdge: { from: string; to: string } } }
  | { cause: 'loop'; evidence: { stop: Stop | null } }
  | { cause: 'implementation'; evidence: { tests: string[]; fault: string | null } };

/** Makes a function that gives a unit's first cause; `null` for one that is done or untested. */
export function explainer(record: TrialRecord): (unit: number) => Explanation | null {
  const { header, line, claims, error, standing } = record;
  const { ledger } = line;
  const { units } = header.task;
  const plan = record.plan && matchPlan(record.plan, units).graph;
  const planned = new Digraph();
  for (const node of plan?.nodes ?? []) planned.setNode(nodeOf(node));
  for (const [from, to] of plan?.edges ?? []) planned.setEdge(nodeOf(from), nodeOf(to));
  const blockers = blockersOf(record);

  return (unit) => {
    const { id, needs, claimable = true } = units[unit]!;
    const state = ledger.state(unit);
    if (state === 'done' || state === 'untested') return null;
    if (error !== null) return { cause: 'infrastructure', evidence: { error } };
    const fault = line.reports.get(unit)?.fault ?? null;
    if (record.format.isJudged && fault?.startsWith(UNJUDGED))
      return { cause: 'unjudged', evidence: { reason: fault.slice(UNJUDGED.length) } };
    if (state === 'regressed') {
      const { number, round, changedFiles = null } = record.checkpoints[ledger.failingSince(unit)!]!;
      return { cause: 'state', evidence: { checkpoint: number, round, files: changedFiles } };
    }
    if (state === 'sealed')
      return { cause: 'blocked', evidence: { blockedBy: blockers[unit]!.map((other) => units[other]!.id) } };
    if (plan && claimable && !planned.hasNode(nodeOf(id))) return { cause: 'plan', evidence: { missingNode: id } };

    const claim = claims.get(id);
    const isLater = (need: string): boolean =>
      units[line.positionOf(need)]!.claimable !== false && (claims.get(need)?.seq ?? Infinity) > claim!.seq;
    const skipped = claim && needs.find((need) => isLater(need) && !hasPath(planned, nodeOf(need), nodeOf(id)));
    if (skipped) return { cause: 'plan', evidence: { missingEdge: { from: skipped, to: id } } };
    if (!claim && claimable) return { cause: 'loop', evidence: { stop: standing.stop } };
    return {
      cause: 'implementation',
      evidence: { tests: ledger.tally(unit)?.failing ?? [], fault },
    };
  };
}

/** For each unit, the released, failing ancestors that hold it back. */
function blockersOf({ line }: TrialRecord): number[][] {
  const { graph, units } = line.ledger.frontier;
  const blockers = units.map((): number[] => []);
  const through = (need: number): number[] => {
    const { passing, tested, releasedAt } = units[need]!;
    return passing ? [] : tested && releasedAt !== null ? [need] : blockers[need]!;
  };
  for (const group of graph.groups) {
    const found = [...new Set(group.needs.flatMap(through))].slice(0, MOST_BLOCKERS);
    for (const unit of group.units) blockers[unit] = found;
  }
  return blockers;
}

/** graphlib keys plain objects by name, so the prefix keeps a unit named `__proto__` harmless. */
function nodeOf(unit: string): string {
  return `:${unit}`;
}

function hasPath(graph: Digraph, from: string, to: string): boolean {
  const reached = new Set([to]);
  for (const node of reached) {
    if (graph.hasEdge(from, node)) return true;
    for (const need of graph.predecessors(node) || []) reached.add(need);
  }
  return false;
}
