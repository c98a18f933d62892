import type { Limits } from '../../dags/stop-rules.js';
import type { EventOf } from '../../traces/events.js';
import type { Loop } from '../../traces/settings.js';
import { procedureOf } from '../../traces/procedure-header.js';

/** What a workflow needs of a trial's settings. */
export interface Rules {
  loop: Loop | 'replay';
  limits: Limits;
  /** Whether a round or a merge that leaves a regression is undone. */
  ratchet: boolean;
  workers: number;
  /** Whether `dynamic` begins with a planning round. */
  plans: boolean;
  /** Set if there is no agent. `workers` is then how many steps run at a time. */
  isProcedure?: boolean;
}

export function rulesOf(header: EventOf<'started'>): Rules {
  const { task, settings, replay } = header;
  const { loop, rounds, agentTimeMs, roundTimeMs, sharesTime, budget, workers, route, feedback } = settings;
  const limits = {
    rounds: loop === 'single' ? 1 : rounds,
    agentTimeMs,
    roundTimeMs,
    sharesTime,
    budget,
    untilResolved: feedback.length > 0 || task.format === 'prd',
  };
  const rules = { loop, limits, ratchet: settings.ratchet || route === 'dag', workers, plans: route === 'plan' };
  const procedure = procedureOf(header);
  if (procedure) return { ...rules, isProcedure: true, workers: procedure.lanes };
  if (replay)
    return {
      ...rules,
      loop: 'replay',
      limits: { ...limits, rounds: replay.turns.length, untilResolved: true, neverStalls: true },
    };
  // Each step of a Harbor task is a round, with a time limit of its own.
  if (task.format === 'harbor')
    return { ...rules, loop: 'ralph', limits: { ...limits, rounds: 0, agentTimeMs: Number.MAX_SAFE_INTEGER } };
  return rules;
}
