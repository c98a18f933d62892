import { z } from 'zod';
import type { AgentAct, StreamReader } from './agent.js';
import { asExecEvent } from './codex-notifications.js';
import { firstSessionOnly } from './stream.js';

const Item = z.looseObject({ id: z.string(), type: z.string() });
type Item = z.infer<typeof Item>;

const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.literal('turn.completed') }),
  z.object({ type: z.enum(['item.started', 'item.updated', 'item.completed']), item: Item }),
]);

const Message = z.object({ type: z.literal('agent_message'), text: z.string() });
const TodoList = z.object({ type: z.literal('todo_list'), items: z.array(z.looseObject({ text: z.string() })) });

/** The items that are tool calls, and the fields that hold their input. */
const TOOL_INPUTS = new Map([
  ['command_execution', ['command']],
  ['file_change', ['changes']],
  ['mcp_tool_call', ['server', 'tool', 'arguments']],
  ['collab_tool_call', ['tool', 'prompt']],
  ['web_search', ['query']],
  ['update_goal', ['goal']],
]);

function toolCall(item: Item, fields: string[]): AgentAct {
  const input = Object.fromEntries(fields.filter((field) => field in item).map((field) => [field, item[field]]));
  // A change shows its paths, and not always its text.
  const abridged = item.type === 'file_change' || undefined;
  return { type: 'tool-call', id: item.id, name: item.type, input, abridged };
}

function toolResult({ id, status, aggregated_output, result, error, agents_states }: Item): AgentAct {
  const said = aggregated_output ?? result ?? error ?? agents_states ?? '';
  const output = typeof said === 'string' ? said : JSON.stringify(said);
  return { type: 'tool-result', id, output, failed: status === 'failed' || status === 'declined' };
}

/** The stream shows a call of the plan tool only as the list that it leaves. */
function planUpdate(id: string, { items }: z.infer<typeof TodoList>): AgentAct[] {
  return [
    { type: 'tool-call', id, name: 'update_plan', input: { items } },
    { type: 'tool-result', id, output: '', failed: false },
    { type: 'todos', items: items.map(({ text }, index) => ({ id: String(index + 1), text, needs: [] })) },
  ];
}

/**
 * Reads `codex exec --json`, or the goal driver. The gateway counts compactions, by a header of the request. An invalid
 * call is not in the stream, so validity is unknown.
 */
export function codexReader(): StreamReader {
  const running = new Set<string>();
  let planUpdates = 0;

  return firstSessionOnly((json) => {
    const line = Line.safeParse(asExecEvent(json) ?? json).data;
    if (!line) return [];
    if (line.type === 'thread.started') return [{ type: 'session', id: line.thread_id }];
    if (line.type === 'turn.completed') return [{ type: 'turn-end' }];

    const { item } = line;
    const completed = line.type === 'item.completed';

    const message = Message.safeParse(item).data;
    if (message) return completed ? [{ type: 'message', text: message.text }] : [];

    // A list is completed when the turn ends, which only repeats it.
    const list = TodoList.safeParse(item).data;
    if (list) return completed ? [] : planUpdate(`plan_${++planUpdates}`, list);

    const fields = TOOL_INPUTS.get(item.type);
    if (!fields) return [];
    const call = running.has(item.id) ? [] : [toolCall(item, fields)];
    if (completed) running.delete(item.id);
    else running.add(item.id);
    return completed ? [...call, toolResult(item)] : call;
  });
}
