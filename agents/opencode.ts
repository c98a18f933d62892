import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Agent, LaunchContext, Program } from './agent.js';
import { apiOf, MODEL_TIMEOUT_MS, providerOf } from './model-api.js';
import { npmProgram } from './npm-program.js';
import { opencodeReader } from './opencode-stream.js';
import { optionalFlag, shellWord, shellWords } from './shell.js';

const VERSION = '1.19.5';
const BINARY = 'node_modules/opencode-*/bin/opencode';
const RIPGREP = 'ripgrep/node_modules/@vscode/ripgrep-*/bin';
const TIMEOUTS = { timeout: MODEL_TIMEOUT_MS, headerTimeout: MODEL_TIMEOUT_MS, chunkTimeout: MODEL_TIMEOUT_MS };

const program: Program = {
  version: VERSION,
  async install(folder, platform) {
    // The baseline build needs no AVX2, which emulators lack.
    const build = `opencode-${platform.os}-${platform.arch}${platform.arch === 'x64' ? '-baseline' : ''}`;
    await npmProgram(build, VERSION).install(folder, platform);
    // Its search tools would otherwise download ripgrep at their first use.
    await mkdir(join(folder, 'ripgrep'));
    await npmProgram('@vscode/ripgrep', '1.18.0').install(join(folder, 'ripgrep'), platform);
  },
};

/** opencode's own providers know their models' limits, so only an unknown model gets one of Pawl's making. */
function providerFor({ model, gatewayEnv: env }: LaunchContext): { id: string; baseURL?: string; apiKey?: string } {
  const openai = { baseURL: env.OPENAI_BASE_URL, apiKey: env.OPENAI_API_KEY };
  return {
    messages: { id: 'anthropic', baseURL: `${env.ANTHROPIC_BASE_URL}/v1`, apiKey: env.ANTHROPIC_API_KEY },
    gemini: { id: 'google', baseURL: `${env.GOOGLE_GEMINI_BASE_URL}/v1beta`, apiKey: env.GEMINI_API_KEY },
    responses: { id: 'openai', ...openai },
    chat: { id: 'pawl', ...openai },
  }[apiOf(model)];
}

function settings(context: LaunchContext): object {
  const { id, ...endpoint } = providerFor(context);
  const name = context.model ?? '';
  return {
    model: `${id}/${name}`,
    enabled_providers: [id],
    provider: { [id]: { options: { ...endpoint, ...TIMEOUTS }, models: { [name]: {} } } },
    permission: { webfetch: 'deny', websearch: 'deny' },
    share: 'disabled',
    snapshot: false,
  };
}

export const opencode: Agent = {
  name: 'opencode',
  provider: providerOf,
  program,
  launch(context) {
    const tools = shellWord(context.tools);
    const words = [
      // A title saves the model call that would make one up.
      ...['run', '--pure', '--auto', '--format=json', '--title=Pawl'],
      ...optionalFlag('--session', context.session),
    ];
    return {
      command: `PATH="$PATH:$(echo ${tools}/${RIPGREP})" exec ${tools}/${BINARY} ${shellWords(words)}`,
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(settings(context)),
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
        OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
        OPENCODE_DISABLE_MODELS_FETCH: '1',
      },
    };
  },
  reader: opencodeReader,
};
