import { describeReading, newItem } from './draft.js';
import { loadPlan } from './read.js';
import type { WorkPlan } from './work-plan.js';

/** Reads a plan file, or a folder of task files. A cycle is returned like any other edges. */
export async function loadWorkPlan(path: string): Promise<WorkPlan> {
  const plan = await loadPlan(path);
  const { nodes, edges, texts, context, warnings } = plan;
  const items = plan.items ?? nodes.map((id, at) => newItem(id, texts?.[at] || id));
  for (const item of items) item.title ||= item.id;
  return { items, edges, context, reading: describeReading(plan), warnings };
}
