import { z } from 'zod';
import type { AgentAct, StreamReader } from './agent.js';
import { readerOf } from './stream.js';

const ToolRequest = z.object({
  toolCallId: z.string(),
  name: z.string(),
  // A free-form tool, such as `apply_patch`, takes a text.
  arguments: z.union([z.record(z.string(), z.unknown()), z.string().transform((text) => ({ text }))]).catch({}),
});

const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session.start'), data: z.object({ sessionId: z.string() }) }),
  z.object({
    type: z.literal('session.compaction_complete'),
    data: z.object({ success: z.boolean() }),
    /** It marks the events of a subagent. */
    agentId: z.string().optional(),
  }),
  z.object({
    type: z.literal('assistant.message'),
    data: z.object({
      content: z.string(),
      toolRequests: z.array(ToolRequest).default([]),
      apiCallId: z.string().optional(),
    }),
    agentId: z.string().optional(),
  }),
  z.object({
    type: z.literal('tool.execution_complete'),
    data: z.object({
      toolCallId: z.string(),
      success: z.boolean(),
      result: z.object({ content: z.string() }).optional(),
      error: z.object({ message: z.string() }).optional(),
      toolTelemetry: z
        .object({ properties: z.object({ wasSyntaxError: z.string() }) })
        .optional()
        .catch(undefined),
    }),
  }),
]);

/** How Copilot refuses a call of an unknown tool, and one that does not fit the schema. */
const INVALID_CALL = /^(Tool '.*' does not exist|"[^"]*": (Required|Expected ))/;

function read(line: z.infer<typeof Line>): AgentAct[] {
  switch (line.type) {
    case 'session.start':
      return [{ type: 'session', id: line.data.sessionId }];
    case 'session.compaction_complete':
      return line.data.success && !line.agentId ? [{ type: 'compaction' }] : [];
    case 'assistant.message': {
      const { content: text, toolRequests, apiCallId: response } = line.data;
      const origin = { response, subagent: line.agentId };
      const calls = toolRequests.map(({ toolCallId: id, name, arguments: input }): AgentAct => {
        return { type: 'tool-call', id, name, input, ...origin };
      });
      return text ? [{ type: 'message', text, ...origin }, ...calls] : calls;
    }
    case 'tool.execution_complete': {
      const { toolCallId: id, success, result, error, toolTelemetry } = line.data;
      const invalid = toolTelemetry?.properties.wasSyntaxError === 'true' || INVALID_CALL.test(error?.message ?? '');
      // Every failure has the same code, so one in other words may be of either kind.
      const valid = success || (invalid ? false : undefined);
      return [{ type: 'tool-result', id, output: result?.content ?? error?.message ?? '', failed: !success, valid }];
    }
  }
}

/** Reads `--output-format json`. Copilot keeps its to-do list in a database, which the stream does not show. */
export function copilotReader(): StreamReader {
  return readerOf(Line, read);
}
