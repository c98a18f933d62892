import { readFileSync } from 'node:fs';
import { slugOf } from '../../tasks/task.js';
import type { Agent, BuiltInContext } from '../agent.js';
import { providerOf } from '../model-api.js';
import { shellWords } from '../shell.js';
import { requirementsOf } from '../workspace-contract.js';
import type { Order } from './round.js';
import { builtInReader } from './stream.js';

/** `main.ts` and all that it imports, as `scripts/bundle-agent.js` wrote it. */
const BUNDLE = new URL('../../agent-bundle.js', import.meta.url);

function builtIn(name: string, testFirst: boolean): Agent {
  return {
    name,
    provider: providerOf,
    launch({ task, round, model, node, places, hasOwnPrompt }: BuiltInContext) {
      const requirements = hasOwnPrompt ? [] : requirementsOf(task).map(slugOf);
      // Sorted, because the order in which a task lists its units is usually a topological one.
      const order: Order = { testFirst, round, model: model!, requirements: requirements.sort() };
      const words = [node, `${places.exchange}/agent.mjs`, `${places.exchange}/order.json`];
      return {
        command: `exec ${shellWords(words)}`,
        files: { 'agent.mjs': readFileSync(BUNDLE, 'utf8'), 'order.json': JSON.stringify(order) },
      };
    },
    reader: builtInReader,
  };
}

export const tfd = builtIn('tfd', true);
export const react = builtIn('react', false);
