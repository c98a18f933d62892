import type { Spending } from './spending.js';
import type { Standing } from './standing.js';
import type { Stop } from './steps.js';

export interface Limits {
  /** 0 is no limit. */
  rounds: number;
  agentTimeMs: number;
  roundTimeMs: number | null;
  sharesTime?: boolean;
  budget: Partial<Spending>;
  /** With feedback, passing ends the loop, and claiming does not. */
  untilResolved?: boolean;
  /** A replay's next turn does not depend on the last answer. */
  neverStalls?: boolean;
}

/** Why a run starts no more trials: a provider refuses, `--max-run-cost` is spent, the disk is full, or `--max-wait` is over. */
export const HALTS = ['key-refused', 'run-cost', 'disk-full', 'max-wait'] as const;
export type Halt = (typeof HALTS)[number];

/** The type of failure after which a trial goes on, on another worker. */
export const WORKER_LOST = 'worker-lost';

const IDLE_ROUNDS_TO_STALL = 2;

/** The first reason to stop that holds after a round; `null` if the loop goes on. */
export function stopReason(standing: Standing, limits: Limits, resolved = false): Stop | null {
  if (standing.rounds === 0 || standing.round) return null;
  if (limits.untilResolved ? resolved : standing.unclaimed === 0) return limits.untilResolved ? 'resolved' : 'claimed';
  if (standing.agentMs >= limits.agentTimeMs) return 'time';
  if (isSpent(standing.spent, limits.budget)) return 'budget';
  if (!limits.neverStalls && standing.idleRounds >= IDLE_ROUNDS_TO_STALL) return 'stalled';
  if (limits.rounds > 0 && standing.rounds >= limits.rounds) return 'rounds';
  return null;
}

export function isSpent(spent: Spending, budget: Partial<Spending>): boolean {
  return (['steps', 'tokens', 'cost'] as const).some((kind) => spent[kind] >= (budget[kind] ?? Infinity));
}

/** How long the open round may run in all. */
export function roundAllowanceMs({ agentMs, round, rounds }: Standing, limits: Limits): number {
  const earlierRoundsMs = agentMs - (round?.ranMs ?? 0);
  const shares = limits.sharesTime ? Math.max(1, limits.rounds - rounds + 1) : 1;
  return Math.min(Math.ceil((limits.agentTimeMs - earlierRoundsMs) / shares), limits.roundTimeMs ?? Infinity);
}
