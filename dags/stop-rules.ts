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

const IDLE_TRIES_TO_STALL = 2;

/** What a loop knows of the work that is left. */
export interface Outlook {
  /** Whether every tested unit passes. */
  resolved: boolean;
  /** Why no more tries are to be made; `null` if they are. */
  givenUp: 'stalled' | 'rounds' | null;
  /** A parallel loop hands out every ready unit before it counts the task as done. */
  hasReadyUnit?: boolean;
  /** Whether it is a unit's tests that finish it, and not its claim. */
  goesByTests?: boolean;
}

/** The first reason to stop that holds, under any loop; `null` if the loop goes on. */
export function stopReason(standing: Standing, limits: Limits, outlook: Outlook): Stop | null {
  const { resolved, givenUp, hasReadyUnit, goesByTests } = outlook;
  if (limits.untilResolved) {
    if (resolved) return 'resolved';
  } else if (!hasReadyUnit && (resolved || !goesByTests)) {
    if (standing.unclaimed === 0) return 'claimed';
    if (goesByTests) return 'resolved';
  }
  if (standing.agentMs >= limits.agentTimeMs) return 'time';
  if (isSpent(standing.spent, limits.budget)) return 'budget';
  return givenUp;
}

/** Why a task, or one unit of it, gets no more tries. `idleTries` are the latest ones in a row that changed nothing. */
export function reasonToGiveUp(tries: number, idleTries: number, limits: Limits): Outlook['givenUp'] {
  if (!limits.neverStalls && idleTries >= IDLE_TRIES_TO_STALL) return 'stalled';
  return limits.rounds > 0 && tries >= limits.rounds ? 'rounds' : null;
}

/** For a loop whose tries are rounds, one after another. It always runs the first. */
export function stopAfterRound(standing: Standing, limits: Limits, resolved = false): Stop | null {
  const { round, rounds, idleRounds } = standing;
  if (rounds === 0 || round) return null;
  return stopReason(standing, limits, { resolved, givenUp: reasonToGiveUp(rounds, idleRounds, limits) });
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
