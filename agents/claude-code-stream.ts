import { z } from 'zod';
import type { AgentAct, StreamReader } from './agent.js';
import { ClaudeCodeTodos } from './claude-code-todos.js';
import { firstSessionOnly, readerOf } from './stream.js';

/** A block of any other kind, such as thinking or an image, is skipped. */
const blocksOf = <Block>(block: z.ZodType<Block>): z.ZodType<Block[]> =>
  z.array(z.unknown()).transform((blocks) => blocks.flatMap((each) => block.safeParse(each).data ?? []));

const Text = z.object({ type: z.literal('text'), text: z.string() });
const ToolUse = z.object({
  type: z.literal('tool_use'),
  id: z.string(),
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
});
const ToolResult = z.object({
  type: z.literal('tool_result'),
  tool_use_id: z.string(),
  content: z
    .union([z.string(), blocksOf(Text).transform((blocks) => blocks.map(({ text }) => text).join('\n'))])
    .catch(''),
  is_error: z.boolean().catch(false),
});

/** `parent_tool_use_id` marks the events of a subagent. */
const Event = z.object({ parent_tool_use_id: z.string().nullish() });
const Line = z.discriminatedUnion('type', [
  Event.extend({ type: z.literal('system'), subtype: z.string(), session_id: z.string() }),
  Event.extend({
    type: z.literal('assistant'),
    message: z.object({ id: z.string(), content: blocksOf(z.union([Text, ToolUse])) }),
    local_command_source: z.unknown().optional(),
  }),
  Event.extend({
    type: z.literal('user'),
    message: z.object({ content: blocksOf(ToolResult) }),
    tool_use_result: z.unknown().optional(),
  }),
]);

/** How Claude Code refuses a call of an unknown tool, and one that does not fit the schema. */
const INVALID_CALL = /^<tool_use_error>(Error: No such tool available|InputValidationError)/;

/** Reads `--output-format stream-json`. A subagent's work counts, but its session, context and list are its own. */
export function claudeCodeReader(): StreamReader {
  return streamJsonReader(INVALID_CALL);
}

/** For any program that prints this format. `invalidCall` matches its answers to an invalid call. */
export function streamJsonReader(invalidCall: RegExp): StreamReader {
  const todos = new ClaudeCodeTodos();
  const read = readerOf(Line, (line) => {
    const fromSubagent = Boolean(line.parent_tool_use_id);

    switch (line.type) {
      case 'system':
        if (fromSubagent) return [];
        if (line.subtype === 'compact_boundary') return [{ type: 'compaction' }];
        return line.subtype === 'init' ? [{ type: 'session', id: line.session_id }] : [];

      case 'assistant':
        // What `/goal` answers is the program's, not the model's.
        if (line.local_command_source) return [];
        return line.message.content.map((block): AgentAct => {
          const origin = { response: line.message.id, subagent: line.parent_tool_use_id ?? undefined };
          if (block.type === 'text') return { type: 'message', text: block.text, ...origin };
          if (!fromSubagent) todos.request(block.id, block.name, block.input);
          return { type: 'tool-call', id: block.id, name: block.name, input: block.input, ...origin };
        });

      case 'user':
        return line.message.content.flatMap(({ tool_use_id: id, content: output, is_error: failed }): AgentAct[] => {
          const valid = !(failed && invalidCall.test(output));
          const result: AgentAct = { type: 'tool-result', id, output, failed, valid };
          const items = failed ? null : todos.confirm(id, line.tool_use_result);
          return items ? [result, { type: 'todos', items }] : [result];
        });
    }
  });
  // A background subagent brings a second `init`, which is not marked.
  return firstSessionOnly(read);
}
