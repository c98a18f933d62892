import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import type { ProcedurePlan } from '../../activities/procedure.js';
import { blankTask } from '../../tasks/blank-task.js';
import { selectCommits, type Commit, type RangeOptions } from '../../tasks/history/range.js';
import { Repository } from '../../tasks/history/repository.js';
import type { Task } from '../../tasks/task.js';
import type { History, TestSettings } from './events.js';

/** How a project is tested. What is left out is recognised from its files. */
export interface TestOptions {
  test?: string;
  /** For these two, an empty command means that there is no such step. */
  setup?: string;
  build?: string;
  testFiles?: string[];
  results?: Task['results'];
  reports?: string[];
  services?: Task['services'];
  testTimeout?: number;
  concurrency?: number;
  /** Whether the outcomes of earlier runs may be used. */
  cache?: boolean;
}

export interface HistoryOptions extends TestOptions, RangeOptions {
  repository: string;
}

/** Plans an audit or mining: one trace, whose snapshots will be commits. */
export async function planHistory(
  options: HistoryOptions,
  jobOf: (repository: Repository, commits: Commit[]) => History['job'] | Promise<History['job']>,
): Promise<ProcedurePlan> {
  const repository = await Repository.open(options.repository);
  const { task, settings } = planTests(repository.path, options);
  const range = await selectCommits(repository, options);
  const history = { ...settings, ...range, job: await jobOf(repository, range.commits) };
  return { task, lanes: settings.lanes, header: () => Promise.resolve({ history }) };
}

/** What a `CommitTester` needs in order to test the project in this folder. */
export function planTests(folder: string, options: TestOptions): { task: Task; settings: TestSettings } {
  const blank = blankTask(folder, basename(folder.replace(/\/?\.git$/, '')));
  const { services = {}, results = blank.results, reports = blank.reports } = options;
  const { test = null, setup = null, build = null, testFiles = [], cache: readsCache = true } = options;
  const lanes = options.concurrency ?? Math.min(8, availableParallelism());
  return {
    task: { ...blank, services, results, reports, testTimeoutMs: options.testTimeout ?? blank.testTimeoutMs },
    settings: { repository: folder, test, setup, build, testFiles, lanes, readsCache },
  };
}
