import type { AgentAct, StreamReader } from './agent.js';
import { claudeCodeReader } from './claude-code-stream.js';
import { withTodoTool } from './todo-tool.js';

/** Qwen Code makes up its messages' ids, so they name no response of the provider. */
const withoutResponse = (act: AgentAct): AgentAct => ('response' in act ? { ...act, response: undefined } : act);

/** Reads `--output-format stream-json`, which is Claude Code's format with other tools. It shows no compactions. */
export function qwenCodeReader(): StreamReader {
  const read = claudeCodeReader();
  return withTodoTool('todo_write', 'content', (line) => read(line).map(withoutResponse));
}
