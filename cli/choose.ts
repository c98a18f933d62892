import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Agent } from '../agents/agent.js';
import { noop } from '../agents/noop.js';
import { oracle } from '../agents/oracle.js';
import { InputError } from '../dags/input-error.js';
import { bubblewrap } from '../sandbox/bubblewrap.js';
import { local } from '../sandbox/local.js';
import type { SandboxProvider } from '../sandbox/sandbox.js';
import { quote, suggest } from '../tasks/wording.js';
import type { RunOptions } from './run-options.js';

/** The name that results give an `--agent-cmd`. */
const COMMAND_AGENT = 'command';

export function chooseAgent({ agent, agentCmd }: RunOptions, agents: readonly Agent[]): string {
  const names = agents.map(({ name }) => name);
  const choices = `Choose from: ${names.join(', ')}; or give a shell command with --agent-cmd.`;
  const known = names.find((name) => name === agent?.toLowerCase());
  if (agentCmd !== undefined) {
    if (known)
      throw new InputError(`--agent: ${known} is a built-in agent, so it takes no --agent-cmd. Drop one of the two.`);
    return agent ?? COMMAND_AGENT;
  }
  if (agent === undefined) throw new InputError(`--agent is missing. ${choices}`);
  if (!known) throw new InputError(`--agent: unknown agent ${quote(agent)}. ${suggest(agent, names, choices)}`);
  return known;
}

export async function chooseSandbox(
  wanted: string,
  agent: string,
  providers: readonly SandboxProvider[],
): Promise<string> {
  if (wanted === 'auto') return automaticSandbox(agent);
  const provider = providers.find(({ name }) => name === wanted);
  if (!provider) {
    const names = ['auto', ...providers.map(({ name }) => name)];
    throw new InputError(
      `--sandbox: unknown sandbox ${quote(wanted)}. ${suggest(wanted, names, `Choose from: ${names.join(', ')}.`)}`,
    );
  }
  const fault = await provider.probe();
  if (fault) throw new Error(`the ${wanted} sandbox cannot be used: ${fault}.`);
  return wanted;
}

async function automaticSandbox(agent: string): Promise<string> {
  const fault = await bubblewrap.probe();
  if (!fault) return bubblewrap.name;
  if (agent === oracle.name || agent === noop.name) return local.name;
  throw new InputError(
    `--sandbox auto: bubblewrap cannot be used: ${fault}. Mend that, or pass --sandbox local, which isolates nothing: ` +
      'the agent could read the hidden tests, and all your files.',
  );
}

export function checkMounts(mounts: readonly string[]): string[] {
  const missing = mounts.find((path) => !existsSync(path));
  if (missing !== undefined)
    throw new InputError(`--mount: ${missing} does not exist. Name a file or a folder of this machine.`);
  return [...new Set(mounts.map((path) => resolve(path)))];
}
