import { listed } from '../wording.js';
import type { Linker } from './linker.js';

/** Edges that follow from where items stand: in waves, or in Spec Kit's phases. */

/**
 * Each wave waits for the one before it, but an item that says what it needs keeps to that. An item in no wave, such as
 * a checkpoint, follows the items written above it.
 */
export function linkWaves(linker: Linker, waves: readonly (readonly string[])[]): void {
  const placed = new Set<string>();
  let before: string[] = [];
  for (const wave of waves) {
    const members = [...new Set(wave)].filter((id) => !placed.has(id));
    for (const id of members) placed.add(id);
    linker.state(
      before,
      members.filter((id) => !linker.declared.has(id)),
    );
    if (members.length > 0) before = members;
  }
  if (placed.size === 0) return;
  const linked = new Set(linker.edges.flat());
  const left: string[] = [];
  let above: string[] = [];
  for (const { id } of linker.items) {
    if (!placed.has(id) && !linked.has(id) && !linker.declared.has(id)) {
      linker.assume(above, [id]);
      left.push(id);
      above = [];
    }
    above.push(id);
  }
  for (const id of placed) linker.declared.add(id);
  if (left.length > 0)
    linker.warnings.push(`these items are in no wave, so each follows those above it: ${listed(left, 10)}.`);
}

export interface PhasedTask {
  id: string;
  phase: number;
  isParallel: boolean;
}

/**
 * Each task follows the one before it, but a run of `[P]` tasks within a phase goes side by side. A task that says what
 * it needs waits only for that, and for the phase before its own.
 */
export function linkPhases(linker: Linker, tasks: readonly PhasedTask[]): void {
  const positionOf = (id: string): number => linker.references.positionOf(id)!;
  const needs = tasks.map((): number[] => []);
  for (const [from, to] of linker.edges) needs[positionOf(to)]!.push(positionOf(from));
  let [before, current, lastPhase]: [string[], string[], string[]] = [[], [], []];
  let sideBySide = false;
  // Where a task needs a later one, following the order up to that one would make a cycle.
  let unorderedUntil = -1;
  for (const [at, { id, phase, isParallel }] of tasks.entries()) {
    if (phase !== tasks[at - 1]?.phase) [sideBySide, lastPhase] = [false, [...current]];
    if (linker.declared.has(id)) {
      const isWithinPhase = needs[at]!.some((need) => tasks[need]!.phase === phase);
      if (!isWithinPhase && at > unorderedUntil) linker.assume(lastPhase, [id]);
      const met = new Set([...needs[at]!.map((need) => tasks[need]!.id), ...lastPhase]);
      [current, sideBySide] = [current.filter((other) => !met.has(other)), false];
    } else {
      if (!(isParallel && sideBySide)) [before, current] = [current, []];
      sideBySide = isParallel;
      if (at > unorderedUntil) linker.assume(before, [id]);
    }
    current.push(id);
    unorderedUntil = needs[at]!.reduce((latest, need) => Math.max(latest, need), unorderedUntil);
  }
}
