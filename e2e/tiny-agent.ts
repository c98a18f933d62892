import { join } from 'node:path';
import { scratch } from './scratch.js';

/** A team's own orchestrator in a few lines: it asks the model for shell commands until the model has none. */
export const TINY_AGENT = `import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
const { OPENAI_BASE_URL, OPENAI_API_KEY, PAWL_MODEL, PATIENCE_MS = 600000 } = process.env;
const parameters = { type: 'object', properties: { command: { type: 'string' } }, required: ['command'] };
const tools = [{ type: 'function', function: { name: 'bash', parameters } }];
const messages = [{ role: 'user', content: readFileSync(0, 'utf8') }];
for (;;) {
  const response = await fetch(OPENAI_BASE_URL + '/chat/completions', {
    method: 'POST',
    headers: { authorization: 'Bearer ' + OPENAI_API_KEY, 'content-type': 'application/json' },
    body: JSON.stringify({ model: PAWL_MODEL, messages, tools }),
    signal: AbortSignal.timeout(Number(PATIENCE_MS)),
  });
  const { message } = (await response.json()).choices[0];
  const [call] = message.tool_calls ?? [];
  if (!call) break;
  const content = execSync(JSON.parse(call.function.arguments).command, { encoding: 'utf8' });
  messages.push(message, { role: 'tool', tool_call_id: call.id, content });
}
`;

/** Flags that run it from an agent file, at a price of a dollar for a thousand tokens. */
export function tinyAgent(more = '') {
  const folder = scratch({
    'agent.mjs': TINY_AGENT,
    'tiny.yaml': `command: node "$PAWL_AGENT_DIR/agent.mjs"\nmounts: agent.mjs\nprovider: openai\n${more}`,
    'prices.yaml': 'scripted: { input: 1000, output: 1000, cached: 1000 }\n',
  });
  return ['--agent-file', join(folder, 'tiny.yaml'), '--model', 'scripted', '--prices', join(folder, 'prices.yaml')];
}

/** A script for the model: these shell commands in turn, and then an answer. */
export const inTurn =
  (...commands: string[]) =>
  ({ results }) =>
    results.length < commands.length ? { shell: commands[results.length] } : { say: 'Done.' };

export const SOLVE_A = 'touch a.one a.two; echo done > requirement_patches/a.diff';
