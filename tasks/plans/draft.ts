import type { NamedGraph } from '../../dags/plan-scores.js';
import type { ReadPlan } from './builder.js';
import type { PlanItem } from './work-plan.js';

/** Whether the file gave the edges, or they come from its order. */
export type EdgeBasis = 'stated' | 'assumed' | 'mixed' | 'none';

/** A plan as every reader returns it. */
export interface ParsedPlan extends ReadPlan {
  format: string;
  basis: EdgeBasis;
  /** Absent for a drawing, whose nodes have only a label. */
  items?: PlanItem[];
  context: string;
  warnings: string[];
}

const MOST_WARNINGS = 25;

export function newItem(id: string, title: string, text = title): PlanItem {
  return { id, title, text, isDone: false, verify: null, parent: null };
}

/** Keeps every item: a later one with a used id gets a number after it. */
export function renameRepeats(items: readonly PlanItem[], warnings: string[]): void {
  const uses = new Map<string, number>();
  for (const item of items) {
    const { id } = item;
    let count = uses.get(id) ?? 0;
    while (uses.has(item.id)) item.id = `${id} (${++count})`;
    if (item.id !== id)
      warnings.push(`the id "${id.slice(0, 60)}" is repeated. The later item is "${item.id.slice(-70)}".`);
    uses.set(id, count).set(item.id, 1);
  }
}

export function fewWarnings(warnings: readonly string[]): string[] {
  const distinct = [...new Set(warnings)];
  const more = distinct.length - MOST_WARNINGS;
  return more > 0 ? [...distinct.slice(0, MOST_WARNINGS), `and ${more} more warnings.`] : distinct;
}

const BASES: Record<EdgeBasis, string> = {
  stated: ', as stated',
  assumed: ', assumed from the order',
  mixed: ', some stated and some assumed from the order',
  none: ', as none is stated',
};

/** One sentence on how a plan was read. */
export function describeReading({
  format,
  nodes,
  edges,
  basis,
}: NamedGraph & Pick<ParsedPlan, 'format' | 'basis'>): string {
  const count = ({ length }: readonly unknown[], noun: string): string => `${length} ${noun}${length === 1 ? '' : 's'}`;
  return `Read as ${format}: ${count(nodes, 'node')} and ${count(edges, 'edge')}${BASES[basis]}.`;
}
