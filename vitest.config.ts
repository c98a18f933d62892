import { defineConfig } from 'vitest/config';
import { limits, NEED_OUTSIDE_PARTS, NEED_SHARED_FOLDER, unit } from './vitest.unit.config.js';

/** The main paths through the command line, which `npm test` adds to the unit tests. */
const MAIN_PATHS = ['example', 'ratchet', 'loop', 'dynamic', 'check', 'audit', 'guard', 'implement', 'releases'].map(
  (name) => `e2e/${name}.test.ts`,
);

export default defineConfig({
  test: {
    // One more than a small machine's cores, since much of an end-to-end test is waiting.
    maxWorkers: 3,
    globalSetup: ['e2e/docker-engine.js', 'e2e/temporal-server.ts'],
    projects: [
      { test: { ...unit, name: 'unit' } },
      { test: { ...limits, name: 'main', include: MAIN_PATHS } },
      {
        test: {
          ...limits,
          name: 'slow',
          include: NEED_OUTSIDE_PARTS,
          exclude: [...limits.exclude, ...MAIN_PATHS, NEED_SHARED_FOLDER],
        },
      },
      { test: { ...limits, name: 'shared', include: [NEED_SHARED_FOLDER] } },
    ],
  },
});
