import { z } from 'zod';
import { groupBy, occurrences, sumBy } from '../dags/collections.js';
import { share } from '../dags/ledger.js';
import type { GiveUpReason } from '../dags/steps.js';
import { count } from './event-fields.js';

const turnTally = z.object({ turn: z.int().positive(), calls: count, valid: count });
export type TurnTally = z.infer<typeof turnTally>;

/** What a stream showed of some tool calls. Either part is `null` if it could not tell. */
export const toolTally = z.object({ byTurn: z.array(turnTally).nullable(), stalls: count.nullable() });
export type ToolTally = z.infer<typeof toolTally>;

export interface ToolUse extends ToolTally {
  validity: number | null;
}

export type GaveUp = Partial<Record<GiveUpReason, number>>;

export const NO_CALLS: ToolTally = { byTurn: [], stalls: 0 };

/** For an event that only counts its calls. */
export function untallied(calls: number): ToolTally {
  return calls > 0 ? { byTurn: null, stalls: null } : NO_CALLS;
}

/** A total is unknown if any part of it is. */
export function addTallies(a: ToolTally, b: ToolTally): ToolTally {
  return {
    byTurn: a.byTurn && b.byTurn && joinTurns([...a.byTurn, ...b.byTurn]),
    stalls: a.stalls === null || b.stalls === null ? null : a.stalls + b.stalls,
  };
}

export function toolUseOf({ byTurn, stalls }: ToolTally): ToolUse {
  const sum = (part: 'calls' | 'valid'): number => sumBy(byTurn ?? [], (turn) => turn[part]);
  return { validity: share(sum('valid'), sum('calls')), byTurn, stalls };
}

export function countEach(reasons: readonly GiveUpReason[]): GaveUp {
  return Object.fromEntries(occurrences(reasons));
}

function joinTurns(tallies: readonly TurnTally[]): TurnTally[] {
  return [...groupBy(tallies, ({ turn }) => turn)]
    .map(([turn, own]) => ({ turn, calls: sumBy(own, ({ calls }) => calls), valid: sumBy(own, ({ valid }) => valid) }))
    .sort((a, b) => a.turn - b.turn);
}
