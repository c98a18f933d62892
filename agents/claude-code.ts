import type { Agent } from './agent.js';
import { claudeCodeReader } from './claude-code-stream.js';
import { requireBash, requireOfImage } from './image-checks.js';
import { MODEL_TIMEOUT_MS } from './model-api.js';
import { npmProgram } from './npm-program.js';
import { optionalFlag, shellWord, shellWords } from './shell.js';

/** npm installs the package of the sandbox's platform only. The pattern leaves out the `-musl` ones. */
const BINARY = 'node_modules/@anthropic-ai/claude-code-*64/claude';

/**
 * A condition has a length limit, and a slash command takes the whole of its message. So the prompt goes first, as a
 * message that starts no turn, and `/goal` then starts the work.
 */
const WRITE_GOAL_MESSAGES = `
  const say = (content, more) => console.log(JSON.stringify({ type: 'user', message: { role: 'user', content }, ...more }));
  say(fs.readFileSync(0, 'utf8'), { shouldQuery: false });
  say('/goal ' + process.argv[1]);`;

/** It would replace an older model by a newer one, and turn to another after an overload or a refusal. */
const NO_MODEL_SWAPS = {
  CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP: '1',
  CLAUDE_CODE_NO_MODEL_FALLBACK: '1',
  CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK: '1',
};

/** Each of these timers would end a call in which the model is silent. The gateway decides when one has stalled. */
const NO_TIMEOUTS = {
  API_TIMEOUT_MS: String(MODEL_TIMEOUT_MS),
  API_FORCE_IDLE_TIMEOUT: '0',
  CLAUDE_ENABLE_BYTE_WATCHDOG: '0',
  CLAUDE_ENABLE_STREAM_WATCHDOG: '0',
  CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS: String(MODEL_TIMEOUT_MS),
  CLAUDE_STREAM_IDLE_TIMEOUT_MS: String(MODEL_TIMEOUT_MS),
  CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS: String(MODEL_TIMEOUT_MS),
};

export const claudeCode: Agent = {
  name: 'claude-code',
  provider: () => 'anthropic',
  program: npmProgram('@anthropic-ai/claude-code', '2.1.358'),
  launch({ tools, places, node, model, session, goal }) {
    const flags = [
      ...['--print', '--output-format', 'stream-json', '--verbose', '--dangerously-skip-permissions'],
      '--disallowed-tools=WebSearch,WebFetch',
      ...optionalFlag('--model', model),
      ...optionalFlag('--resume', session),
      ...(goal ? ['--input-format', 'stream-json'] : []),
    ];
    const feed = goal ? `NODE_OPTIONS= ${shellWords([node, '-e', WRITE_GOAL_MESSAGES, '--', goal])} | ` : '';
    return {
      command: [
        `set -- ${shellWord(tools)}/${BINARY}; claude=$1`,
        `command -v zsh >/dev/null || ${requireBash('Claude Code')}`,
        requireOfImage('Claude Code', 'glibc', '"$claude" --version'),
        `${feed}exec "$claude" ${shellWords(flags)}`,
      ].join('\n'),
      env: {
        CLAUDE_CONFIG_DIR: `${places.home}/.claude`,
        CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_AUTOUPDATER: '1',
        // Without it, root may not skip the permission prompts.
        IS_SANDBOX: '1',
        ...NO_MODEL_SWAPS,
        ...NO_TIMEOUTS,
      },
    };
  },
  reader: claudeCodeReader,
};
