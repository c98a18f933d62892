import { readFileSync } from 'node:fs';
import type { Agent, Launch, LaunchContext } from './agent.js';
import type { GoalSettings } from './codex-goal.js';
import { codexReader } from './codex-stream.js';
import { MODEL_TIMEOUT_MS } from './model-api.js';
import { npmProgram } from './npm-program.js';
import { optionalFlag, shellWord, shellWords } from './shell.js';

/** npm installs the package of the sandbox's platform only. The binary finds its ripgrep from its own path. */
const BINARY = 'node_modules/@openai/codex-*/vendor/*/bin/codex';

const SETTINGS = {
  model_provider: 'pawl',
  'model_providers.pawl.name': 'Pawl',
  'model_providers.pawl.env_key': 'OPENAI_API_KEY',
  'model_providers.pawl.wire_api': 'responses',
  'model_providers.pawl.stream_idle_timeout_ms': MODEL_TIMEOUT_MS,
  'features.unbounded_connection_retries': false,
  'tools.update_plan.enabled': true,
  web_search: 'disabled',
  'features.plugins': false,
  'analytics.enabled': false,
  'feedback.enabled': false,
  check_for_update_on_startup: false,
};

/** Otherwise the model must search for the tool that ends a goal before it can call it. */
const GOAL_SETTINGS = { 'features.goals': true, 'features.defer_goal_tools': false };

/** Compiled modules beside this one, which are copied into the sandbox. The first is the program. */
const GOAL_DRIVER = ['codex-goal.js', 'codex-app-server.js'];

function configFlags({ gatewayEnv }: LaunchContext, more = {}): string[] {
  const settings = { ...SETTINGS, 'model_providers.pawl.base_url': gatewayEnv.OPENAI_BASE_URL, ...more };
  return Object.entries(settings).map(([key, value]) => `--config=${key}=${JSON.stringify(value)}`);
}

function codexCommand({ tools }: LaunchContext, words: string[]): string {
  return `${shellWord(tools)}/${BINARY} ${shellWords(words)}`;
}

function execLaunch(context: LaunchContext): Launch {
  const { model, session } = context;
  const command = codexCommand(context, [
    ...(session === null ? ['exec'] : ['exec', 'resume']),
    ...['--json', '--skip-git-repo-check', '--dangerously-bypass-approvals-and-sandbox'],
    ...configFlags(context),
    ...optionalFlag('--model', model),
    ...(session === null ? ['-'] : ['--', session, '-']),
  ]);
  return { command };
}

/** `exec` has no goal mode, and `app-server` needs a client. */
function goalLaunch(context: LaunchContext, goal: string): Launch {
  const { node, places, model, session } = context;
  const order: GoalSettings = { goal, model, session };
  const driver = [node, `${places.exchange}/codex/${GOAL_DRIVER[0]}`, JSON.stringify(order)];
  const server = codexCommand(context, ['app-server', ...configFlags(context, GOAL_SETTINGS)]);
  const files: Record<string, string> = { 'codex/package.json': '{"type": "module"}' };
  for (const name of GOAL_DRIVER) files[`codex/${name}`] = readFileSync(new URL(name, import.meta.url), 'utf8');
  return { command: `${shellWords(driver)} ${server}`, files };
}

export const codex: Agent = {
  name: 'codex',
  provider: () => 'openai',
  program: npmProgram('@openai/codex', '0.177.3'),
  launch(context) {
    const { command, files } = context.goal ? goalLaunch(context, context.goal) : execLaunch(context);
    return {
      command: `mkdir -p "$CODEX_HOME" && exec ${command}`,
      env: { CODEX_HOME: `${context.places.home}/.codex` },
      files,
    };
  },
  reader: codexReader,
};
