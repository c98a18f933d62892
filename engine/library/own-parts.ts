import { BUILT_IN, type Parts } from '../run/parts.js';
import { InputError } from '../../dags/input-error.js';
import type { RunOptions } from './options.js';
import { providerOf } from './wrapped-sandbox.js';

/** The built-in parts, and the user's own beside them. */
export function partsOf({ agent, sandbox, readers = [] }: Pick<RunOptions, 'agent' | 'sandbox' | 'readers'>): Parts {
  const parts = { ...BUILT_IN, agents: [...BUILT_IN.agents], sandboxes: [...BUILT_IN.sandboxes], readers };
  if (agent !== undefined && typeof agent !== 'string') {
    check('agent', agent, 'launch', parts.agents);
    parts.agents.push(agent);
  }
  if (sandbox !== undefined && typeof sandbox !== 'string') {
    check('sandbox', sandbox, 'wrap', [...parts.sandboxes, { name: 'auto' }]);
    parts.sandboxes.push(providerOf(sandbox));
  }
  if (typeof readers.forEach !== 'function') throw new InputError('readers: expected a list. Put the reader in one.');
  readers.forEach((reader, index) => check(`readers[${index}]`, reader, 'read', readers.slice(0, index)));
  return parts;
}

/** The caller may have no types. A run knows a part only by its name, so that must be its alone. */
function check(option: string, part: unknown, method: string, others: readonly { name: string }[]): void {
  const { name, [method]: work } = (part ?? {}) as Record<string, unknown>;
  if (typeof name !== 'string' || typeof work !== 'function')
    throw new InputError(`${option}: expected an object with a \`name\` and a \`${method}\` function.`);
  if (!/^[a-z0-9][a-z0-9_-]*$/.test(name))
    throw new InputError(`${option}: write its name in lower-case letters, digits, - and _.`);
  if (others.some((other) => other.name === name))
    throw new InputError(`${option}: the name ${name} is taken. Choose another.`);
}
