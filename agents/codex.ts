import type { Agent } from './agent.js';
import { codexReader } from './codex-stream.js';
import { npmProgram } from './npm-program.js';
import { PATIENCE_MS } from './patience.js';
import { shellWord } from './shell.js';

/** npm installs the package of the sandbox's platform only. The binary finds its ripgrep from its own path. */
const BINARY = 'node_modules/@openai/codex-*/vendor/*/bin/codex';

const SETTINGS = {
  model_provider: 'pawl',
  'model_providers.pawl.name': 'Pawl',
  'model_providers.pawl.env_key': 'OPENAI_API_KEY',
  'model_providers.pawl.wire_api': 'responses',
  'model_providers.pawl.stream_idle_timeout_ms': PATIENCE_MS,
  'features.unbounded_connection_retries': false,
  'tools.update_plan.enabled': true,
  web_search: 'disabled',
  'features.plugins': false,
  'analytics.enabled': false,
  'feedback.enabled': false,
  check_for_update_on_startup: false,
};

export const codex: Agent = {
  name: 'codex',
  provider: () => 'openai',
  program: npmProgram('@openai/codex', '0.177.3'),
  launch({ tools, places, model, session, gatewayEnv }) {
    const settings = { ...SETTINGS, 'model_providers.pawl.base_url': gatewayEnv.OPENAI_BASE_URL };
    const words = [
      ...(session === null ? ['exec'] : ['exec', 'resume']),
      ...['--json', '--skip-git-repo-check', '--dangerously-bypass-approvals-and-sandbox'],
      ...Object.entries(settings).map(([key, value]) => `--config=${key}=${JSON.stringify(value)}`),
      ...(model === null ? [] : [`--model=${model}`]),
      ...(session === null ? ['-'] : ['--', session, '-']),
    ];
    return {
      command: `mkdir -p "$CODEX_HOME" && exec ${shellWord(tools)}/${BINARY} ${words.map(shellWord).join(' ')}`,
      env: { CODEX_HOME: `${places.home}/.codex` },
    };
  },
  reader: codexReader,
};
