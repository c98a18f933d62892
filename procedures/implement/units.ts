import { findCycle, Graph } from '../../dags/graph.js';
import { InputError } from '../../dags/input-error.js';
import { foldName, whyUnsafe } from '../../tasks/names.js';
import type { PlanItem, WorkPlan } from '../../tasks/plans/work-plan.js';
import type { Unit } from '../../tasks/task.js';
import { oneLine } from '../../traces/printable.js';

const MAX_ITEMS = 2000;
const MAX_SLUG = 48;

/** The items that hold work of their own, each with the others that it needs directly. */
export type WorkItems = Map<PlanItem, PlanItem[]>;

/** An item with subtasks stands for them. They wait for what it needs, and what needs it waits for all of them. */
export function workItemsOf({ items, edges }: WorkPlan, path: string): WorkItems {
  if (items.length > MAX_ITEMS) throw new InputError(`${path}: it has more than ${MAX_ITEMS} items. Split it up.`);
  const positions = new Map(items.map(({ id }, position) => [id, position]));
  const parentOf = (item: PlanItem): PlanItem | undefined => items[positions.get(item.parent!)!];
  const ancestorsOf = (item: PlanItem): PlanItem[] => {
    const chain = new Set([item]);
    for (const member of chain) if (parentOf(member)) chain.add(parentOf(member)!);
    return [...chain];
  };
  const parents = new Set(items.map(parentOf));
  const leaves = items.filter((item) => !parents.has(item));
  const leavesBelow = new Map<string, number[]>();
  for (const [at, leaf] of leaves.entries())
    for (const { id } of ancestorsOf(leaf)) leavesBelow.set(id, [...(leavesBelow.get(id) ?? []), at]);

  const needs = leaves.map(() => new Set<number>());
  for (const [from, to] of edges) {
    const [before, after] = [leavesBelow.get(from) ?? [], leavesBelow.get(to) ?? []];
    // An edge between an item and its own subtask only says that the one holds the other.
    if (from !== to && before.some((leaf) => after.includes(leaf))) continue;
    for (const leaf of after) for (const need of before) needs[leaf]!.add(need);
  }
  const cycle = findCycle(needs.map((own) => [...own]));
  if (cycle) {
    const shown = cycle.toReversed().map((leaf) => oneLine(leaves[leaf]!.id, 40));
    throw new InputError(
      `${path}: its items form a cycle, each before the next: ${shown.join(' → ')}. Remove one of these dependencies.`,
    );
  }
  const whole = leaves.map((leaf) => {
    const chain = ancestorsOf(leaf);
    const around = chain.slice(1).map(({ text }) => `It is part of this:\n\n${text}`);
    return { ...leaf, text: [leaf.text, ...around].join('\n\n'), isDone: chain.some(({ isDone }) => isDone) };
  });
  return new Map(whole.map((item, at) => [item, [...needs[at]!].map((need) => whole[need]!)]));
}

/** The units for the items that are left. One that is skipped passes on what it needs. */
export function unitsOf(work: WorkItems, isLeft: (item: PlanItem) => boolean): Map<PlanItem, Unit> {
  const items = [...work.keys()];
  const positions = new Map(items.map((item, position) => [item, position]));
  const needs = items.map((item) => work.get(item)!.map((need) => positions.get(need)!));
  const ids = safeIds(items);
  const needsLeft: Set<number>[] = [];
  for (const at of new Graph(needs).order())
    needsLeft[at] = new Set(needs[at]!.flatMap((need) => (isLeft(items[need]!) ? [need] : [...needsLeft[need]!])));
  const unitAt = ({ title, text }: PlanItem, at: number): Unit => ({
    ...{ id: ids[at]!, title, requirement: text, needs: [...needsLeft[at]!].map((need) => ids[need]!) },
    ...{ scope: [], tested: true, test: null, match: [] },
  });
  return new Map(items.flatMap((item, at) => (isLeft(item) ? [[item, unitAt(item, at)]] : [])));
}

/** A unit's id is a file name and a shell word. An item keeps its own where that is both. */
function safeIds(items: readonly PlanItem[]): string[] {
  const taken = new Set<string>();
  return items.map(({ id }) => {
    const words = id.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['item'];
    const first = whyUnsafe(id) ? [...words.join('-')].slice(0, MAX_SLUG).join('').replace(/-$/, '') : id;
    let slug = first;
    for (let copy = 2; taken.has(foldName(slug)); copy++) slug = `${first}-${copy}`;
    taken.add(foldName(slug));
    return slug;
  });
}
