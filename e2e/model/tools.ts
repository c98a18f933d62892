import type { Move } from './server.js';

/** A function that a request offers. `parameters` is its JSON schema. */
export interface Tool {
  name: string;
  parameters?;
}

const SHELL = /^(bash|shell|run_shell_command|terminal)$/;
const TODOS = /^(todo_?write|write_todos)$/;

export const offersShell = (tools: Tool[]) => tools.some(({ name }) => SHELL.test(name));

/** The values that a schema requires. Agents give the same things different names, so `values` may hold more. */
const fill = (schema, values) =>
  Object.fromEntries((schema?.required ?? Object.keys(values)).map((name) => [name, values[name]]));

function find(tools: Tool[], pattern: RegExp) {
  const tool = tools.find(({ name }) => pattern.test(name));
  if (!tool) throw new Error(`no tool matches ${pattern} among: ${tools.map(({ name }) => name).join(', ')}`);
  return tool;
}

export const toolCalls = (move: Move, tools: Tool[]) => ('calls' in move ? move.calls : [toolCall(move, tools)]);

/** Makes a move with whichever tool is offered for it. */
function toolCall(move: Move, tools: Tool[]) {
  if ('shell' in move) {
    const { name, parameters } = find(tools, SHELL);
    const rest = parameters?.required ? fill(parameters, { description: 'A scripted step', is_background: false }) : {};
    return { name, input: { ...rest, command: move.shell } };
  }
  const { name, parameters } = find(tools, TODOS);
  const item = (text, index) => ({
    id: String(index + 1),
    content: text,
    description: text,
    status: 'pending',
    priority: 'medium',
  });
  const todos = move.todos.map((text, index) => fill(parameters.properties.todos.items, item(text, index)));
  return { name, input: { todos } };
}
