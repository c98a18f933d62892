import { z } from 'zod';
import type { AgentAct, StreamReader } from './agent.js';
import { firstSessionOnly, readerOf } from './stream.js';
import { withTodoTool } from './todo-tool.js';

const Part = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('text'),
    text: z.string(),
    messageID: z.string().optional(),
    metadata: z.object({ compaction_continue: z.boolean().optional() }).optional(),
  }),
  z.object({
    type: z.literal('tool'),
    tool: z.string(),
    callID: z.string(),
    messageID: z.string().optional(),
    state: z.object({
      status: z.enum(['completed', 'error']),
      input: z.record(z.string(), z.unknown()).catch({}),
      output: z.string().optional(),
      error: z.string().optional(),
    }),
  }),
]);

const Line = z.object({ sessionID: z.string(), part: Part.optional().catch(undefined) });

/** opencode sends a call that it cannot read to a tool of this name. */
const INVALID_TOOL = 'invalid';
const OFF_SCHEMA = /^The \S+ tool was called with invalid arguments/;

function actsOf(part: z.infer<typeof Part>): AgentAct[] {
  const turn = part.messageID;
  if (part.type === 'text') {
    // A compaction shows only as the note with which opencode tells the model to go on.
    return [part.metadata?.compaction_continue ? { type: 'compaction' } : { type: 'message', text: part.text, turn }];
  }
  const { callID: id, tool: name, state } = part;
  const valid = name !== INVALID_TOOL && !OFF_SCHEMA.test(state.error ?? '');
  return [
    { type: 'tool-call', id, name, input: state.input, turn },
    { type: 'tool-result', id, output: state.output ?? state.error ?? '', failed: state.status === 'error', valid },
  ];
}

/** Reads `run --format json`. Every line names the session, and a tool call shows once it has ended. */
export function opencodeReader(): StreamReader {
  const read = readerOf(Line, ({ sessionID: id, part }) => [{ type: 'session', id }, ...(part ? actsOf(part) : [])]);
  return withTodoTool('todowrite', 'content', firstSessionOnly(read));
}
