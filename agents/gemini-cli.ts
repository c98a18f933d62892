import type { Agent } from './agent.js';
import { pinnedModel } from './gemini-cli-model.js';
import { geminiCliReader } from './gemini-cli-stream.js';
import { requireBash } from './image-checks.js';
import { MODEL_TIMEOUT_MS } from './model-api.js';
import { npmProgram } from './npm-program.js';
import { optionalFlag, shellWord, shellWords } from './shell.js';

const SCRIPT = 'node_modules/@google/gemini-cli/bundle/gemini.js';

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  model: { requestTimeoutMs: MODEL_TIMEOUT_MS },
  tools: { exclude: ['google_web_search', 'web_fetch'] },
};

export const geminiCli: Agent = {
  name: 'gemini-cli',
  provider: () => 'gemini',
  program: npmProgram('@google/gemini-cli', '0.72.0'),
  launch({ node, tools, places, model, session }) {
    const words = [
      ...[node, `${tools}/${SCRIPT}`, '--yolo', '--skip-trust', '--output-format=stream-json'],
      ...optionalFlag('--model', model),
      ...optionalFlag('--resume', session),
    ];
    // It skips a system settings file in any folder that is not root's alone, so these are the user's settings.
    const folder = shellWord(`${places.home}/.gemini`);
    const settings = JSON.stringify({ ...SETTINGS, ...pinnedModel(model) });
    const configure = `mkdir -p ${folder} && printf %s ${shellWord(settings)} >${folder}/settings.json`;
    return {
      command: `${requireBash('Gemini CLI')}\n${configure} && exec ${shellWords(words)}`,
      env: { GEMINI_CLI_HOME: places.home, GEMINI_CLI_NO_RELAUNCH: 'true' },
    };
  },
  reader: geminiCliReader,
};
