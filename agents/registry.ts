import type { Agent } from './agent.js';
import { noop } from './noop.js';
import { oracle } from './oracle.js';

export const AGENTS: readonly Agent[] = [oracle, noop];
