import { roundLimit } from '../../dags/loops.js';
import type { EventOf } from '../events.js';

export const LOCK_FILES = 'lock files';

/** Two runs must agree in these, or a difference between them may not be due to their agents. */
export const CONDITIONS: Record<string, (header: EventOf<'started'>) => unknown> = {
  'versions of their tasks': ({ task }) => task.digest,
  [LOCK_FILES]: ({ task }) => task.units.some((unit) => unit.lockedTests),
  'budgets of rounds': ({ settings }) => roundLimit(settings),
  'budgets of time': ({ settings }) => [settings.agentTimeMs, settings.roundTimeMs, Boolean(settings.sharesTime)],
  'budgets of tokens, steps or cost': ({ settings: { budget } }) => [budget.tokens, budget.steps, budget.cost],
  feedback: ({ settings }) => settings.feedback,
  guidance: ({ settings }) => settings.guidance ?? null,
  rechecks: ({ settings }) => settings.recheck,
  'network access': ({ settings }) => [settings.network, settings.allowHosts],
  "the tester's network access": ({ settings }) => [settings.testerNetwork, settings.testerAllowHosts ?? []],
  'whether the graph was shown': ({ settings }) => Boolean(settings.showGraph),
  // Checkpoint 0 is where every trial begins.
  'the points at which they began': ({ fork }) => (fork?.checkpoint ? [fork.run, fork.attempt, fork.checkpoint] : null),
  'the rewards that pass': ({ settings }) => Object.entries(settings.passRewards ?? {}).sort(),
};

export function conditionsOf(header: EventOf<'started'>): string[] {
  return Object.values(CONDITIONS).map((of) => JSON.stringify(of(header)));
}
