import { pathToFileURL } from 'node:url';
import { InputError } from '../dags/input-error.js';
import type { Agent } from './agent.js';

export function isModulePath(name: string): boolean {
  return /\.[cm]?js$/.test(name);
}

/** An adapter from outside the package: a JavaScript module whose default export is an `Agent`. */
export async function loadAgentModule(path: string): Promise<Agent> {
  const fix = 'Its default export must be an object with a `name` and a `launch` function.';
  const loaded = (await import(pathToFileURL(path).href).catch((error: Error) => {
    throw new InputError(`${path}: it cannot be loaded (${error.message}). ${fix}`);
  })) as { default?: Partial<Agent> };
  const agent = loaded.default;
  if (typeof agent?.name !== 'string' || typeof agent.launch !== 'function') throw new InputError(`${path}: ${fix}`);
  for (const name of ['provider', 'reader'] as const) {
    if (agent[name] !== undefined && typeof agent[name] !== 'function')
      throw new InputError(
        `${path}: \`${name}\` is not a function. Write it as \`${name}: () => …\`, or leave it out.`,
      );
  }
  return agent as Agent;
}
