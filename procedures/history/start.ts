import { basename } from 'node:path';
import { selectCommits } from '../../tasks/history/range.js';
import { Repository } from '../../tasks/history/repository.js';
import type { Task } from '../../tasks/task.js';
import type { History } from './events.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { blankTask, startProcedure } from '../../engine/procedure/procedure.js';
import { readHistoryOptions, type HistoryOptions } from './options.js';

/** Makes the run folder of an audit, or of mining: one trial, whose snapshots will be commits. */
export async function startHistoryRun(
  path: string,
  flags: Record<string, unknown>,
  job: History['job'],
): Promise<RunFolder> {
  const options = await readHistoryOptions(flags);
  const repository = await Repository.open(path);
  const {
    test = null,
    setup = null,
    build = null,
    testFiles = [],
    concurrency: lanes,
    cache: readsCache = true,
  } = options;
  const history = {
    repository: repository.path,
    ...(await selectCommits(repository, options)),
    test,
    setup,
    build,
    testFiles,
    lanes,
    readsCache,
    job,
  };
  const task = taskOf(repository, options);
  return startProcedure({
    name: job.kind,
    task,
    options,
    header: () => Promise.resolve({ history }),
    unseen: job.kind === 'mine',
  });
}

function taskOf({ path }: Repository, { service = [], services = new Map(), ...options }: HistoryOptions): Task {
  const task = blankTask(path, basename(path.replace(/\/?\.git$/, '')));
  const named = service.map((typed) => typed.split(/=(.*)/s) as [string, string]);
  return {
    ...task,
    services: Object.fromEntries([...services, ...named.map(([name, image]) => [name, { image }] as const)]),
    results: options.results ?? task.results,
    reports: options.reports ?? task.reports,
    testTimeoutMs: options.testTimeout ?? task.testTimeoutMs,
  };
}
