import { nodeAt } from '../../store/tree.js';
import type { LanguageRules } from './ecosystem.js';
import { foldersAbove } from './paths.js';

export const goRules: LanguageRules = {
  runnerFiles: ['go.work', 'go.work.sum'],
  isTest: (path, { snapshot }) =>
    path.endsWith('_test.go') ||
    (/(^|\/)testdata\//.test(path) && foldersAbove(path).some((folder) => nodeAt(snapshot, `${folder}go.mod`))),
  runnerHook: /^func (TestMain|init)\(/m,
  sharedFiles: [],
};
