import type { Agent, LaunchContext } from './agent.js';
import { miniSweAgentReader } from './mini-swe-agent-stream.js';
import { MODEL_TIMEOUT_MS, providerOf } from './model-api.js';
import { pythonIn, pythonProgram } from './python-program.js';
import { shellWords } from './shell.js';

/** `mini` takes no prompt on standard input, prints no JSON and cannot resume. This runs it with an agent that does. */
const DRIVER = `import json, sys, uuid
from pathlib import Path
from minisweagent.agents.default import DefaultAgent
from minisweagent.run.mini import app

session, *flags = sys.argv[1:]
session = session or str(uuid.uuid4())
trajectory = Path.home() / ".mini-swe-agent" / f"{session}.json"

def earlier_messages():
    try:
        messages = json.loads(trajectory.read_text())["messages"]
    except (OSError, ValueError):
        return []
    while messages and messages[-1]["role"] in ("exit", "assistant"):
        messages.pop()
    return messages

class StreamingAgent(DefaultAgent):
    def add_messages(self, *messages):
        if not self.messages:
            print(json.dumps({"role": "session", "id": session}), flush=True)
            return super().add_messages(*(earlier_messages() or messages))
        for message in messages:
            print(json.dumps(message, default=str), flush=True)
        return super().add_messages(*messages)

app([*flags, "--agent-class=__main__.StreamingAgent", f"--output={trajectory}", f"--task={sys.stdin.read()}"])
`;

function apiBase({ model, gatewayEnv: env }: LaunchContext): string | undefined {
  return {
    anthropic: env.ANTHROPIC_BASE_URL,
    openai: env.OPENAI_BASE_URL,
    gemini: `${env.GOOGLE_GEMINI_BASE_URL}/v1beta`,
  }[providerOf(model)];
}

export const miniSweAgent: Agent = {
  name: 'mini-swe-agent',
  provider: providerOf,
  program: pythonProgram('mini-swe-agent', '2.4.6', ['litellm==1.114.2']),
  launch(context) {
    const { tools, places, model, session } = context;
    const words = [
      // Isolated, so that neither the workspace nor the image's Python settings reach its imports.
      ...[pythonIn(tools), '-I', '-X', 'utf8', `${places.exchange}/mini.py`, session ?? ''],
      ...[`--model=${providerOf(model)}/${model}`, '--cost-limit=0', '--config=mini.yaml'],
      `--config=model.model_kwargs.api_base=${apiBase(context)}`,
      `--config=model.model_kwargs.timeout=${MODEL_TIMEOUT_MS / 1000}`,
    ];
    return {
      command: `exec ${shellWords(words)}`,
      env: {
        MSWEA_CONFIGURED: 'true',
        MSWEA_SILENT_STARTUP: '1',
        MSWEA_COST_TRACKING: 'ignore_errors',
        LITELLM_LOCAL_MODEL_COST_MAP: 'True',
        LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: 'True',
      },
      files: { 'mini.py': DRIVER },
    };
  },
  reader: miniSweAgentReader,
};
