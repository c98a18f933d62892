import { z } from 'zod';
import { checked, valueAt } from '../json.js';
import { PlanBuilder, type ReadPlan } from './builder.js';

/** The JSON of Task Master, Ralph and beads. */

const id = z.union([z.string().min(1), z.number()], 'expected an id, as text or a number').transform(String);
const text = z
  .string()
  .nullish()
  .transform((typed) => typed ?? '');
const keyword = text.transform((typed) => typed.trim().toLowerCase());
const priority = z.union([z.number(), z.string().regex(/^\d+$/).transform(Number)], 'expected a number').nullish();
const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

const item = z.object({ id, title: text, dependencies: listOf(id) });
const taskMaster = z.object({ tasks: z.array(item.extend({ subtasks: listOf(item) })) });
const ralph = z.object({ userStories: z.array(z.object({ id, title: text, priority })) });
const bead = z.object({
  id,
  title: text,
  status: keyword,
  dependencies: listOf(z.object({ issue_id: id.optional(), depends_on_id: id, type: keyword })),
});
const ORDERING_LINKS = ['blocks', 'conditional-blocks', 'waits-for'];
const FIX = 'Write it as its own tool does.';

export function readTaskMaster(data: unknown): ReadPlan {
  const plan = new PlanBuilder();
  for (const task of checked(taskMaster, data, '', FIX).tasks) {
    plan.node(task.id, task.title).link(task.dependencies, [task.id]);
    const sibling = (name: string): string => (name.includes('.') ? name : `${task.id}.${name}`);
    for (const { id, title, dependencies } of task.subtasks)
      plan.node(sibling(id), title).link(dependencies.map(sibling), [sibling(id)]);
  }
  return plan.build();
}

export function readRalph(data: unknown): ReadPlan {
  const plan = new PlanBuilder();
  const rank = ({ priority }: { priority?: number | null }): number => priority ?? Number.MAX_SAFE_INTEGER;
  const stories = checked(ralph, data, '', FIX).userStories.toSorted((a, b) => rank(a) - rank(b));
  stories.forEach(({ id, title }, index) => plan.node(id, title).link(index > 0 ? [stories[index - 1]!.id] : [], [id]));
  return plan.build();
}

export function readBeads(lines: { data: unknown; place: string }[]): ReadPlan {
  const plan = new PlanBuilder();
  for (const { data, place } of lines) {
    if (valueAt(data, '_type') === 'memory') continue;
    const { id, title, status, dependencies } = checked(bead, data, place, FIX);
    if (status === 'tombstone') continue;
    plan.node(id, title);
    for (const link of dependencies) {
      if (ORDERING_LINKS.includes(link.type || 'blocks')) plan.link([link.depends_on_id], [link.issue_id ?? id]);
    }
  }
  return plan.build();
}
