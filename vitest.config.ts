import { defineConfig } from 'vitest/config';

const timeouts = { testTimeout: 180_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    globalSetup: ['e2e/docker-engine.js', 'e2e/temporal-server.ts'],
    projects: [
      {
        test: {
          ...timeouts,
          name: 'product',
          include: ['**/*.test.ts'],
          exclude: ['**/*.shared.test.ts', 'node_modules/**', 'runs/**'],
        },
      },
      { test: { ...timeouts, name: 'shared', include: ['**/*.shared.test.ts'] } },
    ],
  },
});
