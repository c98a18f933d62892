import type { Standing, Stop } from './standing.js';

export interface Limits {
  /** 0 is no limit. */
  rounds: number;
  agentTimeMs: number;
  roundTimeMs: number | null;
}

const IDLE_ROUNDS_TO_STALL = 2;

/** The first reason to stop that holds after a round; `null` if the loop goes on. */
export function stopReason(standing: Standing, limits: Limits): Stop | null {
  if (standing.rounds === 0 || standing.round) return null;
  if (standing.unclaimed === 0) return 'claimed';
  if (standing.agentMs >= limits.agentTimeMs) return 'time';
  if (standing.idleRounds >= IDLE_ROUNDS_TO_STALL) return 'stalled';
  if (limits.rounds > 0 && standing.rounds >= limits.rounds) return 'rounds';
  return null;
}

/** How long the open round may run in all. */
export function roundAllowanceMs({ agentMs, round }: Standing, limits: Limits): number {
  const earlierRoundsMs = agentMs - (round?.ranMs ?? 0);
  return Math.min(limits.agentTimeMs - earlierRoundsMs, limits.roundTimeMs ?? Infinity);
}
