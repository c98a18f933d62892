import type { Ecosystem } from './ecosystem.js';

export const go: Ecosystem = {
  runnerFiles: ['go.work', 'go.work.sum'],
  isTest: (path) => /_test\.go$|(^|\/)testdata\//.test(path),
  runnerHook: /^func (TestMain|init)\(/m,
  sharedFiles: [],
};
