import type { Agent } from './agent.js';
import { requireBash } from './image-checks.js';
import { MODEL_TIMEOUT_MS } from './model-api.js';
import { npmProgram } from './npm-program.js';
import { qwenCodeReader } from './qwen-code-stream.js';
import { optionalFlag, shellWords } from './shell.js';

const SCRIPT = 'node_modules/@qwen-code/qwen-code/cli.js';
const SETTINGS_FILE = 'qwen-settings.json';

const SETTINGS = {
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  tools: { exclude: ['web_search', 'web_fetch'] },
};

export const qwenCode: Agent = {
  name: 'qwen-code',
  provider: () => 'openai',
  // Later releases need Node 22.
  program: npmProgram('@qwen-code/qwen-code', '0.15.10'),
  launch({ node, tools, places, model, session }) {
    const words = [
      ...[node, `${tools}/${SCRIPT}`, '--auth-type=openai', '--yolo', '--output-format=stream-json'],
      ...optionalFlag('--model', model),
      ...optionalFlag('--resume', session),
    ];
    return {
      command: `${requireBash('Qwen Code')}\nexec ${shellWords(words)}`,
      env: {
        QWEN_HOME: `${places.home}/.qwen`,
        QWEN_CODE_SYSTEM_SETTINGS_PATH: `${places.exchange}/${SETTINGS_FILE}`,
        QWEN_CODE_NO_RELAUNCH: 'true',
        QWEN_CODE_DISABLE_PRECONNECT: '1',
        QWEN_CODE_API_TIMEOUT_MS: String(MODEL_TIMEOUT_MS),
      },
      files: { [SETTINGS_FILE]: JSON.stringify(SETTINGS) },
    };
  },
  reader: qwenCodeReader,
};
