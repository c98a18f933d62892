import { z } from 'zod';
import type { AgentAct, StreamReader } from './agent.js';
import { readerOf } from './stream.js';

/** For Anthropic's responses, LiteLLM makes up an id of this form in place of the provider's. */
const MADE_UP_ID = /^chatcmpl-[0-9a-f]{8}-/;

const Line = z.discriminatedUnion('role', [
  z.object({ role: z.literal('session'), id: z.string() }),
  z.object({
    role: z.literal('assistant'),
    content: z.string().nullish(),
    extra: z.object({
      actions: z.array(z.object({ command: z.unknown(), tool_call_id: z.string() })),
      response: z.object({ id: z.string() }),
    }),
  }),
  z.object({
    role: z.literal('tool'),
    tool_call_id: z.string(),
    content: z.string(),
    extra: z.object({ returncode: z.number() }),
  }),
]);

function read(line: z.infer<typeof Line>): AgentAct[] {
  switch (line.role) {
    case 'session':
      return [{ type: 'session', id: line.id }];
    case 'assistant': {
      const response = MADE_UP_ID.test(line.extra.response.id) ? undefined : line.extra.response.id;
      const calls = line.extra.actions.map(({ tool_call_id: id, command }): AgentAct => {
        return { type: 'tool-call', id, name: 'bash', input: { command }, response };
      });
      return line.content ? [{ type: 'message', text: line.content, response }, ...calls] : calls;
    }
    case 'tool':
      return [
        { type: 'tool-result', id: line.tool_call_id, output: line.content, failed: line.extra.returncode !== 0 },
      ];
  }
}

/**
 * Reads the messages that the adapter's driver prints. The agent has one tool, no to-do list and no compaction. It drops
 * a reply that holds an invalid call, so validity is unknown.
 */
export function miniSweAgentReader(): StreamReader {
  return readerOf(Line, read);
}
