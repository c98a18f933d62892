import type { AgentAct, StreamReader } from './agent.js';
import { streamJsonReader } from './claude-code-stream.js';
import { withTodoTool } from './todo-tool.js';

/** How Qwen Code refuses a call of an unknown tool, and one that does not fit the schema. */
const INVALID_CALL = /^(Tool ".*" not found in registry|params(\/.*)? must )/;

/** Qwen Code makes up its messages' ids, so they name no response of the provider. */
const withoutResponse = (act: AgentAct): AgentAct => ('response' in act ? { ...act, response: undefined } : act);

/** Reads `--output-format stream-json`, which is Claude Code's format with other tools. It shows no compactions. */
export function qwenCodeReader(): StreamReader {
  const read = streamJsonReader(INVALID_CALL);
  return withTodoTool('todo_write', 'content', (line) => read(line).map(withoutResponse));
}
