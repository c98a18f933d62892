import type { Agent } from './agent.js';

/** Any shell command, run once a round. */
export function commandAgent(name: string, command: string): Agent {
  return { name, launch: () => ({ command }) };
}
