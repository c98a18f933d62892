import { Graph } from '@dagrejs/graphlib';
import { findCycle } from '../dags/graph.js';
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
  const graph = graphOf(listed, errorAt);
  const needs = listed.map(({ id }) => (graph.inEdges(nodeOf(id)) || []).map(({ v }) => graph.node(v)));
  const cycle = findCycle(needs)?.map((position) => listed[position]!);
  if (cycle) {
    const [first, second] = cycle as [Unit, Unit];
    const message = `the units form a cycle, each needing the next: ${showCycle(cycle)}. Remove one of these needs.`;
    throw errorAt(message, first, first.needs.indexOf(second.id));
  }
  return listed.map((unit, position) => ({ ...unit, needs: needs[position]!.map((need) => listed[need]!.id) }));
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

/** An "é" can be stored in two ways that nobody can tell apart on screen. */
function nodeOf(id: string): string {
  return id.normalize();
}

/** An edge leads from a prerequisite to the unit that needs it. A node's label is the unit's position. */
function graphOf(units: Unit[], errorAt: ErrorAt): Graph<unknown, number> {
  const graph = new Graph<unknown, number>();
  units.forEach(({ id }, position) => graph.setNode(nodeOf(id), position));
  for (const unit of units) {
    for (const [position, need] of unit.needs.entries()) {
      if (!graph.hasNode(nodeOf(need))) {
        const others = units.map(({ id }) => id).filter((other) => other !== unit.id);
        const advice = /[,\s]/.test(need) ? 'Write several needs as [a, b].' : 'Add that unit, or remove the need.';
        const fix = suggest(need, others, advice);
        throw errorAt(`unit ${quote(unit.id)} needs the unknown unit ${quote(need)}. ${fix}`, unit, position);
      }
      graph.setEdge(nodeOf(need), nodeOf(unit.id));
    }
  }
  return graph;
}

function showCycle(cycle: Unit[]): string {
  const ids = cycle.map(({ id }) => id);
  const leftOut = ids.length - 2 * CYCLE_ENDS_SHOWN;
  if (leftOut > 1) ids.splice(CYCLE_ENDS_SHOWN, leftOut, `… ${leftOut} more …`);
  return ids.join(' → ');
}
