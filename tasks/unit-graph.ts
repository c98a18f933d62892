import { findCycle, needsByPosition } from '../dags/graph.js';
import type { InputError } from '../dags/input-error.js';
import { foldName, whyUnsafe } from './names.js';
import type { Unit } from './task.js';
import { quote, suggest } from './wording.js';

export const MAX_UNITS = 100_000;
const CYCLE_ENDS_SHOWN = 5;

/** Makes an error that points at a unit in the task's files, or at one of its `needs` by position. */
type ErrorAt = (message: string, unit: Unit, need?: number) => InputError;

/** The units, once their ids are safe and distinct and their `needs` form a graph without cycles. */
export function linkUnits(listed: Unit[], errorAt: ErrorAt): Unit[] {
  checkIds(listed, errorAt);
  const units = resolveNeeds(listed, errorAt);
  const cycle = findCycle(needsByPosition(units))?.map((position) => listed[position]!);
  if (cycle) {
    const [first, second] = cycle as [Unit, Unit];
    const message = `the units form a cycle, each needing the next: ${showCycle(cycle)}. Remove one of these needs.`;
    throw errorAt(message, first, first.needs.indexOf(second.id));
  }
  return units;
}

function checkIds(units: Unit[], errorAt: ErrorAt): void {
  const seen = new Map<string, string>();
  for (const unit of units) {
    const fix = whyUnsafe(unit.id);
    if (fix) throw errorAt(`the unit id ${quote(unit.id)} is unsafe as a file name or in a command. ${fix}`, unit);
    const fileName = foldName(unit.id);
    const twin = seen.get(fileName);
    if (twin) {
      const problem = `duplicate unit: ${quote(unit.id)} and ${quote(twin)} are the same file name on a Mac`;
      throw errorAt(`${problem}. Rename one.`, unit);
    }
    seen.set(fileName, unit.id);
  }
}

function resolveNeeds(units: Unit[], errorAt: ErrorAt): Unit[] {
  // An "é" can be stored in two ways that nobody can tell apart on screen.
  const ids = new Map(units.map(({ id }) => [id.normalize(), id]));
  return units.map((unit) => {
    const needs = unit.needs.map((need, position) => {
      const id = ids.get(need.normalize());
      if (id) return id;
      const others = [...ids.values()].filter((other) => other !== unit.id);
      const advice = /[,\s]/.test(need) ? 'Write several needs as [a, b].' : 'Add that unit, or remove the need.';
      const fix = suggest(need, others, advice);
      throw errorAt(`unit ${quote(unit.id)} needs the unknown unit ${quote(need)}. ${fix}`, unit, position);
    });
    return { ...unit, needs: [...new Set(needs)] };
  });
}

function showCycle(cycle: Unit[]): string {
  const ids = cycle.map(({ id }) => id);
  const leftOut = ids.length - 2 * CYCLE_ENDS_SHOWN;
  if (leftOut > 1) ids.splice(CYCLE_ENDS_SHOWN, leftOut, `… ${leftOut} more …`);
  return ids.join(' → ');
}
