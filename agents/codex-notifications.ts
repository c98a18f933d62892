import { z } from 'zod';

const Notification = z.discriminatedUnion('method', [
  z.object({
    method: z.enum(['item/started', 'item/completed']),
    params: z.object({ item: z.looseObject({ type: z.string() }) }),
  }),
  z.object({ method: z.literal('turn/completed') }),
  z.object({
    method: z.literal('turn/plan/updated'),
    params: z.object({ plan: z.array(z.object({ step: z.string(), status: z.string() })) }),
  }),
  z.object({
    method: z.literal('thread/goal/updated'),
    params: z.object({ turnId: z.string(), goal: z.object({ status: z.enum(['complete', 'blocked']) }) }),
  }),
]);

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

/** A notification of `codex app-server`, as `codex exec --json` would put it; `null` for any other line. */
export function asExecEvent(json: unknown): object | null {
  const line = Notification.safeParse(json).data;
  switch (line?.method) {
    case undefined:
      return null;

    case 'item/started':
    case 'item/completed': {
      const { item } = line.params;
      const fields = Object.fromEntries(Object.entries(item).map(([name, value]) => [snakeCase(name), value]));
      const type = item.type === 'collabAgentToolCall' ? 'collab_tool_call' : snakeCase(item.type);
      return { type: line.method.replace('/', '.'), item: { ...fields, type } };
    }

    case 'turn/completed':
      return { type: 'turn.completed' };

    case 'turn/plan/updated': {
      const items = line.params.plan.map(({ step, status }) => ({ text: step, completed: status === 'completed' }));
      return { type: 'item.updated', item: { id: 'plan', type: 'todo_list', items } };
    }

    // The call that ends a goal shows only as the status that it leaves.
    case 'thread/goal/updated': {
      const { turnId, goal } = line.params;
      return { type: 'item.completed', item: { id: `goal_${turnId}`, type: 'update_goal', goal: goal.status } };
    }
  }
}
