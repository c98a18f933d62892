import type { Ecosystem } from './ecosystem.js';

export const npm: Ecosystem = {
  marker: /^package\.json$/,
  testFiles: ['*.test.*', '*.spec.*', '__tests__/'],
  manifests: ['package.json', 'package-lock.json'],
  hasTests: () => true,
  recipe: () => ({
    setup: 'npm install --ignore-scripts --no-package-lock',
    tools: ['npm'],
    build: null,
    suites: [{ package: '', command: 'npm test --ignore-scripts', reports: [] }],
  }),
};
