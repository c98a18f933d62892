import { resolve } from 'node:path';
import { readAgentFile, type AgentFile } from '../../agents/agent-file.js';
import type { Agent } from '../../agents/agent.js';
import { isModulePath, loadAgentModule } from '../../agents/module.js';
import { InputError } from '../../dags/input-error.js';
import type { Provider } from '../../sandbox/gateway/types.js';
import { quote, suggest } from '../../tasks/wording.js';
import type { RunOptions } from '../options/run-options.js';

export interface ChosenAgent extends Partial<AgentFile> {
  name: string;
  module?: string;
  /** Whose key it needs, if that is known. */
  provider?: Provider;
}

export async function chooseAgent(options: RunOptions, agents: readonly Agent[]): Promise<ChosenAgent> {
  const { agent: wanted, agentCmd, agentFile, model } = options;
  const names = agents.map(({ name }) => name);
  const choices = `Choose from: ${names.join(', ')}. For an agent of your own, use --agent-cmd or --agent-file.`;
  const builtIn = agents.find(({ name }) => name === wanted?.toLowerCase());
  if ([builtIn, agentCmd, agentFile].filter((given) => given !== undefined).length > 1) {
    throw new InputError('a run has one agent. Give one of --agent, --agent-cmd and --agent-file.');
  }
  if (agentCmd !== undefined) return { name: wanted ?? 'command', custom: { command: agentCmd } };
  if (agentFile !== undefined) return { ...(await readAgentFile(agentFile)), ...(wanted && { name: wanted }) };
  if (wanted === undefined) throw new InputError(`--agent is missing. ${choices}`);

  const module = isModulePath(wanted) ? resolve(wanted) : undefined;
  const agent = module ? await loadAgentModule(module) : builtIn;
  if (!agent) throw new InputError(`--agent: unknown agent ${quote(wanted)}. ${suggest(wanted, names, choices)}`);
  if (agent.provider && model === undefined)
    throw new InputError(
      `--model is missing. ${agent.name} has no default model here, so add --model with the name that its provider uses.`,
    );
  return { name: agent.name, module, provider: agent.provider?.(model!) };
}

/** `null` for an agent of the user's own, which may bear the name of a built-in one. */
export function builtInName({ name, custom, module }: ChosenAgent): string | null {
  return custom || module ? null : name;
}
