import { z } from 'zod';
import type { AgentAct, StreamReader } from './agent.js';

/**
 * Adds the to-do list of an agent whose tool rewrites the whole list with each call. `field` holds an item's text.
 * A call counts only once it has succeeded.
 */
export function withTodoTool(tool: string, field: string, read: StreamReader): StreamReader {
  const Texts = z.array(z.object({ [field]: z.string() }).transform((item) => item[field]!));
  const requested = new Map<string, string[] | undefined>();

  function follow(act: AgentAct): AgentAct[] {
    if (act.type === 'tool-call' && act.name === tool) requested.set(act.id, Texts.safeParse(act.input.todos).data);
    if (act.type !== 'tool-result') return [act];
    const list = requested.get(act.id);
    requested.delete(act.id);
    if (!list || act.failed) return [act];
    return [act, { type: 'todos', items: list.map((text, index) => ({ id: String(index + 1), text, needs: [] })) }];
  }

  return (line) => read(line).flatMap(follow);
}
