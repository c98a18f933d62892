import { z } from 'zod';
import type { AgentAct, StreamReader } from './agent.js';
import { readerOf } from './stream.js';
import { withTodoTool } from './todo-tool.js';

const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('init'), session_id: z.string() }),
  z.object({ type: z.literal('message'), role: z.literal('assistant'), content: z.string() }),
  z.object({
    type: z.literal('tool_use'),
    tool_id: z.string(),
    tool_name: z.string(),
    parameters: z.record(z.string(), z.unknown()).catch({}),
  }),
  z.object({
    type: z.literal('tool_result'),
    tool_id: z.string(),
    status: z.string(),
    output: z.string().optional(),
    error: z.object({ type: z.string().optional(), message: z.string() }).optional(),
  }),
  z.object({ type: z.literal('result') }),
]);

/** A tool also refuses parameters that fit its schema, such as a path outside the workspace, but in other words. */
function isInvalid(error: { type?: string; message: string } | undefined): boolean {
  if (error?.type === 'invalid_tool_params') return /^params(\/.*)? must /.test(error.message);
  return error?.type === 'tool_not_registered';
}

function actsOf(line: Exclude<z.infer<typeof Line>, { type: 'message' }>): AgentAct[] {
  switch (line.type) {
    case 'init':
      return [{ type: 'session', id: line.session_id }];
    case 'tool_use':
      return [{ type: 'tool-call', id: line.tool_id, name: line.tool_name, input: line.parameters }];
    case 'tool_result': {
      const { tool_id: id, status, error, output = error?.message ?? '' } = line;
      return [{ type: 'tool-result', id, output, failed: status !== 'success', valid: !isInvalid(error) }];
    }
    case 'result':
      return [];
  }
}

/** Reads `--output-format stream-json`. A message comes in pieces, and ends at the next event of another kind. */
export function geminiCliReader(): StreamReader {
  let text = '';

  const read = readerOf(Line, (line) => {
    if (line.type === 'message') {
      text += line.content;
      return [];
    }
    const said: AgentAct[] = text ? [{ type: 'message', text }] : [];
    text = '';
    return [...said, ...actsOf(line)];
  });
  return withTodoTool('write_todos', 'description', read);
}
