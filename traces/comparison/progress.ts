import type { TrialRecord } from '../record.js';
import type { TrialResult } from '../results/trial-result.js';
import { knownCost, tokensOf } from '../results/usage.js';

export const AXES = ['seconds', 'tokens', 'cost'] as const;
export type Axis = (typeof AXES)[number];

/** How one trial's score grew with what it spent. */
export interface Progress {
  task: string;
  /** What it spent in all; `null` where its trace cannot tell how much, or when. */
  totals: Record<Axis, number | null>;
  /** The checkpoints at which the score changed, along the line that was kept. */
  steps: (Record<Axis, number> & { unitPassRate: number; resolveRate: number })[];
}

/** `callsAt` gives the number of model calls before each checkpoint's snapshot. */
export function progressOf(record: TrialRecord, result: TrialResult, callsAt: ReadonlyMap<number, number>): Progress {
  const { imported, replay, regradedFrom } = record.header;
  const { task, metrics } = result;
  // An import has no times, and each round of a replay starts from another agent's score.
  if (imported ?? replay) return { task, totals: { seconds: null, tokens: null, cost: null }, steps: [] };
  // A regraded trace has its calls, but not in their places.
  const isMetered = !regradedFrom && Boolean(metrics.usage.steps);
  const totals = {
    seconds: record.standing.agentMs / 1000,
    tokens: isMetered ? tokensOf(metrics.usage) : null,
    cost: isMetered ? knownCost(metrics.usage) : null,
  };
  return { task, totals, steps: stepsOf(record, callsAt) };
}

function stepsOf({ header, line, calls }: TrialRecord, callsAt: ReadonlyMap<number, number>): Progress['steps'] {
  const tested = header.task.units.filter((unit) => unit.tested).length;
  const refolded = line.to(null);
  const done = new Set<number>();
  const steps: Progress['steps'] = [];
  let [counted, tokens, cost] = [0, 0, 0];
  for (const checkpoint of line.checkpoints) {
    for (const call of calls.slice(counted, callsAt.get(checkpoint.number) ?? 0)) {
      tokens += call.inputTokens + call.outputTokens;
      cost += call.cost ?? 0;
      counted++;
    }
    for (const unit of refolded.extend(checkpoint)) {
      if (refolded.ledger.state(unit) === 'done') done.add(unit);
      else done.delete(unit);
    }
    const unitPassRate = tested === 0 ? 0 : done.size / tested;
    const resolveRate = Number(refolded.ledger.frontier.resolved);
    const last = steps.at(-1);
    if (unitPassRate !== last?.unitPassRate || resolveRate !== last.resolveRate)
      steps.push({ seconds: checkpoint.agentMs / 1000, tokens, cost, unitPassRate, resolveRate });
  }
  return steps;
}
