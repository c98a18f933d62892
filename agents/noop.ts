import type { Agent } from './agent.js';

/** Does nothing. Its score is what a task gives away. */
export const noop: Agent = {
  name: 'noop',
  launch: () => ({ command: 'true' }),
};
