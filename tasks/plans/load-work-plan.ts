import { loadGraph } from './read.js';
import type { WorkPlan } from './work-plan.js';

/** Reads a plan file, or a folder of task files. */
export async function loadWorkPlan(path: string): Promise<WorkPlan> {
  const { nodes, edges, texts } = await loadGraph(path, []);
  const items = nodes.map((id, at) => {
    const title = texts?.[at] ?? id;
    return { id, title, text: title, isDone: false, verify: null, parent: null };
  });
  return { items, edges: edges.map(([from, to]) => [from, to]), context: '', reading: '', warnings: [] };
}
