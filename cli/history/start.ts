import { randomUUID } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { noop } from '../../agents/noop.js';
import { cacheFolder } from '../../sandbox/cache.js';
import { SANDBOXES } from '../../sandbox/providers.js';
import { selectCommits } from '../../tasks/history/range.js';
import { Repository } from '../../tasks/history/repository.js';
import { storeTask } from '../../tasks/stored.js';
import { isWithin } from '../../tasks/task-folder.js';
import type { Task } from '../../tasks/task.js';
import { FORMAT } from '../../traces/events.js';
import type { History } from '../../traces/history-events.js';
import { RunFolder, trialAddress } from '../../traces/run-folder.js';
import { SandboxChooser } from '../choose-sandbox.js';
import { writeRunFile } from '../run-file.js';
import { claimFolder } from '../run-folder-name.js';
import { taskHeader } from '../task-header.js';
import { warn } from '../terminal/print.js';
import { sharedSettings } from '../trial-settings.js';
import { readHistoryOptions, type HistoryOptions } from './options.js';

const DEFAULT_TEST_TIMEOUT_MS = 10 * 60_000;

/** Makes the run folder of an audit, or of mining: one trial, whose snapshots will be commits. */
export async function startHistoryRun(
  path: string,
  flags: Record<string, unknown>,
  job: History['job'],
): Promise<RunFolder> {
  const options = await readHistoryOptions(flags);
  const repository = await Repository.open(path);
  const { commits, hidden } = await selectCommits(repository, options);
  const task = taskOf(repository, options);
  const sandbox = await new SandboxChooser(options, job.kind, SANDBOXES, warn).choose(task);
  const rules = { ...options, loop: 'single', rounds: 1, poll: 0, attempts: 1, network: 'gateway' } as const;
  const settings = { ...(await sharedSettings(rules, { name: noop.name })), agentTimeMs: 1, sandbox };

  // The usual runs/ would be a change to the work tree.
  const home =
    job.kind === 'mine' || isWithin(realpathSync('.'), repository.path) ? join(cacheFolder(), 'runs') : 'runs';
  const run = await RunFolder.create(
    claimFolder(job.kind === 'audit' ? options.out : undefined, `${job.kind}-${task.id}`, [], home),
    null,
  );
  const { test = null, setup = null, build = null, testFiles = [], concurrency, cache = true } = options;
  const history = {
    repository: repository.path,
    commits,
    hidden,
    test,
    setup,
    build,
    testFiles,
    lanes: concurrency,
    readsCache: cache,
    job,
  };
  const header = await taskHeader(await storeTask(task, run.store), run.store, undefined);
  await run
    .trace(trialAddress(task.id, 1))
    .append(0, [{ type: 'started', format: FORMAT, task: header, attempt: 1, settings, unclaimed: 0, history }]);
  await writeRunFile(run, {
    format: FORMAT,
    id: randomUUID(),
    concurrency,
    failUnder: null,
    maxRunCost: null,
    taskFolders: [],
    env: options.env ?? [],
  });
  return run;
}

function taskOf({ path }: Repository, options: HistoryOptions): Task {
  const named = (options.service ?? []).map((typed) => typed.split(/=(.*)/s) as [string, string]);
  return {
    ...{ id: basename(path.replace(/\/?\.git$/, '')).replace(/^\.+|[^\w.-]+/g, '-') || 'repository', folder: path },
    ...{ format: 'history', instruction: '', category: null, tags: [], agentTimeMs: null, protect: [], ignore: [] },
    ...{
      base: null,
      hidden: null,
      dockerfile: null,
      gold: new Map(),
      setup: null,
      build: null,
      suite: null,
      image: null,
    },
    services: Object.fromEntries([
      ...(options.services ?? []),
      ...named.map(([name, image]) => [name, { image }] as const),
    ]),
    results: options.results ?? 'auto',
    reports: options.reports ?? [],
    testTimeoutMs: options.testTimeout ?? DEFAULT_TEST_TIMEOUT_MS,
    units: [{ id: 'tests', requirement: null, needs: [], scope: [], tested: true, test: null, match: ['*'] }],
  };
}
