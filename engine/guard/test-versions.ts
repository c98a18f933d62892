import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { TrialContext } from '../../activities/trial/context.js';
import { BAD_INPUT, InputError } from '../../dags/input-error.js';
import type { AuditResult } from '../../procedures/audit/result.js';
import { asCommits, auditVersions } from '../../procedures/guard/audit-versions.js';
import type { WorkTree } from '../../procedures/guard/work-tree.js';
import { CommitTester } from '../../procedures/history/commit-tester.js';
import { planTests } from '../../procedures/history/plan.js';
import { remove } from '../../store/disk.js';
import type { Node, Tree } from '../../store/tree.js';
import { CommitTrees } from '../../tasks/history/commit-trees.js';
import type { EventBody } from '../../traces/events.js';
import { trialAddress, type RunFolder } from '../../traces/run-folder.js';
import type { GateOptions } from '../audit/settings.js';
import { becomeDriver, type DriverLock } from '../folders/driver-lock.js';
import { variableValues } from '../folders/run-file.js';
import { runFolders } from '../folders/run-folders.js';
import { openLog } from '../folders/run-log.js';
import { firstEvent, procedureSettings } from '../procedure/first-event.js';
import { BUILT_IN } from '../run/parts.js';
import { runFolderOf, type Check, type Following } from './order.js';

/** What git's objects became in the store. */
const KNOWN_FILES = 'files.json';

/** Audits versions of a work tree. Its one run folder holds the last trace, and the testers' copies of the files. */
export async function testVersions(check: Check, { signal, onProgress }: Following): Promise<AuditResult> {
  const { workTree, versions, options, scope } = check;
  const { accepted, failOn } = options;
  const { task, settings: tests } = planTests(workTree.path, options);
  const job = { kind: 'audit' as const, every: 1, exhaustive: true, accepted, failOn, scope };
  const history = { ...tests, commits: asCommits(versions), hidden: 0, job };
  const plan = { task, lanes: tests.lanes, header: () => Promise.resolve({ history }) };
  const settings = await procedureSettings('guard', plan, options, onProgress);

  const lock = await waitForFolder(runFolderOf(workTree), { signal, onProgress });
  try {
    const run = await runFolders.create(runFolderOf(workTree));
    const address = trialAddress(task.id, 1);
    // What failed by chance last time must be tried again.
    for (const stale of ['trials', `work/${address}/outcomes`]) await remove(join(run.path, stale));
    const trace = run.trace(address);
    await trace.append(0, [await firstEvent('audit', plan, settings, run.store)]);
    const deps = { ...BUILT_IN, run, taskFolders: [], env: variableValues(options.env ?? []), hostEnv: process.env };
    const context = await TrialContext.open(
      { ...deps, runCost: { spent: 0, limit: null }, log: openLog(run.path), onProgress },
      address,
    );
    const trees = await treesOf(check, run);
    const tester = new CommitTester(context, tests, trees, signal, { keepsSetup: true, keepsFolders: true });
    const treeOf = (version: number): Promise<Tree> => Promise.resolve(trees[version]!);
    const { record } = context;
    const append = (events: EventBody[]): Promise<boolean> => trace.append(record.standing.seq, events);
    return await auditVersions({ record, store: run.store, address, treeOf }, tester, append).finally(() =>
      tester.close(),
    );
  } catch (error) {
    const { message } = error as Error;
    throw message.startsWith(BAD_INPUT) ? new InputError(message.slice(BAD_INPUT.length)) : error;
  } finally {
    lock.release();
  }
}

/** Throws if no sandbox can run this repository's tests here. */
export async function checkSandbox(
  { path }: WorkTree,
  options: GateOptions,
  onMessage: (text: string) => void,
): Promise<void> {
  await procedureSettings('guard', planTests(path, options), options, onMessage);
}

async function treesOf({ workTree, versions }: Check, { store }: RunFolder): Promise<Tree[]> {
  const known = JSON.parse((await store.files.readIfThere(KNOWN_FILES))?.toString() ?? '[]') as [string, Node][];
  const reader = new CommitTrees(workTree.repository, store.blobs, new Map(known));
  const trees = await Promise.all(versions.map(({ tree }) => reader.of(tree)));
  await store.files.write(KNOWN_FILES, JSON.stringify(reader.files()));
  return trees;
}

/** Two sessions in one work tree may stop at the same time. */
async function waitForFolder(folder: string, { signal, onProgress }: Following): Promise<DriverLock> {
  mkdirSync(folder, { recursive: true });
  for (let tries = 0; ; tries++) {
    try {
      return await becomeDriver(folder);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (tries === 0) onProgress('Waiting for another guard of this work tree.');
      await setTimeout(200, undefined, { signal });
    }
  }
}
