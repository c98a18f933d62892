import { randomUUID } from 'node:crypto';
import type { Agent, LaunchContext } from './agent.js';
import { copilotReader } from './copilot-stream.js';
import { requireBash } from './image-checks.js';
import { apiOf, MODEL_TIMEOUT_MS } from './model-api.js';
import { npmProgram } from './npm-program.js';
import { optionalFlag, shellWord, shellWords } from './shell.js';

/** npm installs the package of the sandbox's platform only. The pattern leaves out the `linuxmusl` ones. */
const BINARY = 'node_modules/@github/copilot-*[nx]-*64/copilot';
const ROOTS_FILE = 'root-certificates.pem';

const isClaude = (model: string | null): boolean => apiOf(model) === 'messages';

function ownProvider({ model, gatewayEnv: env }: LaunchContext): Record<string, string> {
  const [type, url, key] = isClaude(model)
    ? ['anthropic', env.ANTHROPIC_BASE_URL, env.ANTHROPIC_API_KEY]
    : ['openai', env.OPENAI_BASE_URL, env.OPENAI_API_KEY];
  return {
    COPILOT_PROVIDER_TYPE: type,
    COPILOT_PROVIDER_BASE_URL: url ?? '',
    COPILOT_PROVIDER_API_KEY: key ?? '',
    COPILOT_PROVIDER_WIRE_API: apiOf(model) === 'responses' ? 'responses' : 'completions',
  };
}

/** GitHub's Copilot CLI, on the user's own provider. It needs no GitHub account. */
export const copilot: Agent = {
  name: 'copilot',
  provider: (model) => (isClaude(model) ? 'anthropic' : 'openai'),
  program: npmProgram('@github/copilot', '1.0.102'),
  launch(context) {
    const { tools, places, model } = context;
    // An import would load the certificates at the start of every command.
    const { rootCertificates } = process.getBuiltinModule('node:tls');
    // The stream names its session only at its end, which an interrupted round never reaches.
    const sessionId = context.session ?? randomUUID();
    const announce = `echo ${shellWord(JSON.stringify({ type: 'session.start', data: { sessionId } }))}`;
    const flags = [
      ...['--allow-all', '--no-ask-user', '--output-format=json', `--session-id=${sessionId}`],
      ...optionalFlag('--model', model),
    ];
    return {
      command: `${requireBash('Copilot CLI')}\n${announce} && exec ${shellWord(tools)}/${BINARY} ${shellWords(flags)}`,
      env: {
        ...ownProvider(context),
        COPILOT_HOME: `${places.home}/.copilot`,
        // It turns off the login, telemetry, updates and the web tools.
        COPILOT_OFFLINE: 'true',
        COPILOT_NATIVE_HTTP_TIMEOUT_MS: String(MODEL_TIMEOUT_MS),
        // It makes no call, even over plain HTTP, without root certificates, and a slim image has none.
        NODE_EXTRA_CA_CERTS: `${places.exchange}/${ROOTS_FILE}`,
      },
      files: { [ROOTS_FILE]: `${rootCertificates.join('\n')}\n` },
    };
  },
  reader: copilotReader,
};
