import { defineConfig } from 'vitest/config';

/** These need a build, a Temporal server, a sandbox or another program. */
export const NEED_OUTSIDE_PARTS = ['e2e/**/*.test.ts', '**/*.integration.test.ts'];
export const NEED_SHARED_FOLDER = '**/*.shared.test.ts';

export const limits = { exclude: ['node_modules/**', 'runs/**'], testTimeout: 180_000, hookTimeout: 300_000 };

export const unit = {
  ...limits,
  include: ['**/*.test.ts'],
  exclude: [...limits.exclude, ...NEED_OUTSIDE_PARTS, NEED_SHARED_FOLDER],
};

export default defineConfig({ test: { ...unit, maxWorkers: 2 } });
