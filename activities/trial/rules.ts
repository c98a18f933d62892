import { roundLimit, type Loop } from '../../dags/loops.js';
import type { Routing } from '../../dags/dispatch.js';
import type { Limits } from '../../dags/stop-rules.js';
import type { TrialRecord } from '../../traces/record.js';

/** What a workflow needs of a trial's settings. */
export interface Rules {
  loop: Loop | 'replay';
  limits: Limits;
  /** Whether a round or a merge that leaves a regression is undone. */
  ratchet: boolean;
  /** How many agents, or steps of a procedure, run at a time. */
  concurrency: number;
  /** How a parallel loop tells which units are ready. */
  routing: Routing;
  /** Set for a fork whose sandboxes have no starting layer yet. */
  isUnprepared?: boolean;
  /** Set for a fork that begins where a round ended, until its first agent has been told of that round. */
  awaitsFeedback?: boolean;
  /** Set for a fork that has the original's plan, and so needs no planner. */
  hasPlan?: boolean;
  /** Set if there is no agent. */
  isProcedure?: boolean;
}

export function rulesOf(record: TrialRecord): Rules {
  const { header, format, filledBy } = record;
  const { settings, replay, fork } = header;
  const { loop, agentTimeMs, roundTimeMs, sharesTime, budget, workers, route, feedback } = settings;
  const limits = {
    rounds: roundLimit(settings),
    agentTimeMs,
    roundTimeMs,
    sharesTime,
    budget,
    untilResolved: feedback.length > 0 || !!format.isJudged,
  };
  const routing = { byPlan: route === 'plan', hasFeedback: feedback.length > 0 };
  const rules = { loop, limits, ratchet: settings.ratchet || route === 'dag', concurrency: workers, routing };
  if (filledBy) return { ...rules, isProcedure: true, concurrency: filledBy.lanes };
  if (replay)
    return {
      ...rules,
      loop: 'replay',
      limits: { ...limits, rounds: replay.turns.length, untilResolved: true, neverStalls: true },
    };
  // Each unit is a round, with a time limit of its own.
  if (format.testsInPlace)
    return { ...rules, loop: 'ralph', limits: { ...limits, rounds: 0, agentTimeMs: Number.MAX_SAFE_INTEGER } };
  if (!fork) return rules;
  const awaitsFeedback = fork.atRoundEnd && !record.feedback.has(1);
  return { ...rules, isUnprepared: !record.prepared, awaitsFeedback, hasPlan: record.plan !== null };
}
