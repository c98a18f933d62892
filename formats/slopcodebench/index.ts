import type { TaskFormat } from '../../activities/format.js';
import { slopCodeBenchResult, stageTested } from './result.js';

/** SlopCodeBench's format. A problem is a staged chain, with one unit for each of its checkpoints. */
export const slopCodeBench: TaskFormat = {
  name: 'slopcodebench',
  mainFiles: [],
  // Half a problem counts, so that its author is told what it lacks.
  recognises: (folder) =>
    folder.names.some((name) => /^checkpoint_\d+\.md$/i.test(name)) ||
    (folder.named('config.yaml').length > 0 && folder.named('solutions', 'tests').length === 2),
  read: async (folder) => (await import('./problem.js')).readProblem(folder),
  hasGoldPerUnit: true,
  events: [stageTested],
  open: async (context) => (await import('./hooks.js')).slopCodeBenchHooks(context),
  result: (record) => ({ slopCodeBench: slopCodeBenchResult(record) }),
};
