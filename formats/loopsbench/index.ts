import type { TaskFormat } from '../../activities/format.js';
import { upstreamResult } from './upstream-result.js';

/** LoopsBench's format. A task's whole suite runs at once, and is also judged by that harness's rule. */
export const loopsbench: TaskFormat = {
  name: 'loopsbench',
  mainFiles: ['task.yaml', 'task.yml'],
  read: async (folder, mainFile) => (await import('./task/task.js')).readLoopsBenchTask(folder, mainFile),
  settings({ id }, { options: { imageStrategy = 'local-build' } }) {
    const published = `loopsbench/loopsbench-${id.toLowerCase().replaceAll('_', '-')}:latest`;
    return imageStrategy === 'local-build' ? {} : { image: published };
  },
  async open({ task, record, hasRealAgent }) {
    const { LoopsBenchSession } = await import('./grading/session.js');
    const spec = task.loopsbench!;
    const isTasksOwnCode = (): boolean => !hasRealAgent || record.checkpoints.length === 0;
    return { suite: (place) => new LoopsBenchSession(spec, place, isTasksOwnCode()), wholeGoldUnit: spec.lastUnit };
  },
  result: (record) => ({ upstream: upstreamResult(record) }),
  writeResults: async (run) => (await import('./results.js')).writeUpstreamResults(run),
};
