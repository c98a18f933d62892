import type { Task } from './task.js';

/** A task of one unit with no requirement, for a procedure to fill in. */
export function blankTask(folder: string, id: string): Task {
  return {
    id: id.replace(/^\.+|[^\w.-]+/g, '-') || 'project',
    folder,
    format: 'procedure',
    instruction: '',
    category: null,
    tags: [],
    base: null,
    hidden: null,
    gold: new Map(),
    image: null,
    dockerfile: null,
    services: {},
    protect: [],
    ignore: [],
    setup: null,
    build: null,
    suite: null,
    results: 'auto',
    reports: [],
    testTimeoutMs: 600_000,
    agentTimeMs: null,
    units: [{ id: 'tests', requirement: null, needs: [], scope: [], tested: true, test: null, match: ['*'] }],
  };
}
