import { groupBy } from '../../../dags/collections.js';
import type { GraphEdge } from './graph-parts.js';

/** A node, all that it needs and all that needs it. */
export function relativesOf(id: string, edges: readonly GraphEdge[]): Set<string> {
  const reached = (near: 'from' | 'to', far: 'from' | 'to'): Set<string> => {
    const byEnd = groupBy(edges, (edge) => edge[near]);
    const found = new Set([id]);
    for (const node of found) for (const edge of byEnd.get(node) ?? []) found.add(edge[far]);
    return found;
  };
  return new Set([...reached('from', 'to'), ...reached('to', 'from')]);
}
