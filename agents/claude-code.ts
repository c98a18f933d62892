import type { Agent } from './agent.js';
import { claudeCodeReader } from './claude-code-stream.js';
import { npmProgram } from './npm-program.js';
import { shellWord } from './shell.js';

/** npm installs the package of the sandbox's platform only. The pattern leaves out the `-musl` ones. */
const BINARY = 'node_modules/@anthropic-ai/claude-code-*64/claude';

const A_DAY_IN_MS = String(24 * 60 * 60 * 1000);

export const claudeCode: Agent = {
  name: 'claude-code',
  provider: () => 'anthropic',
  program: npmProgram('@anthropic-ai/claude-code', '2.1.358'),
  launch({ tools, places, model, session }) {
    const flags = [
      ...['--print', '--output-format', 'stream-json', '--verbose', '--dangerously-skip-permissions'],
      '--disallowed-tools=WebSearch,WebFetch',
      ...(model === null ? [] : [`--model=${model}`]),
      ...(session === null ? [] : [`--resume=${session}`]),
    ];
    return {
      command: `exec ${shellWord(tools)}/${BINARY} ${flags.map(shellWord).join(' ')}`,
      env: {
        CLAUDE_CONFIG_DIR: `${places.home}/.claude`,
        CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_AUTOUPDATER: '1',
        // Without it, root may not skip the permission prompts.
        IS_SANDBOX: '1',
        // The gateway holds a call for as long as the provider is down.
        API_TIMEOUT_MS: A_DAY_IN_MS,
      },
    };
  },
  reader: claudeCodeReader,
};
