import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import type { Recognition } from '../../procedures/audit/recognition.js';
import { WorkTree } from '../../procedures/guard/work-tree.js';
import { Branch } from '../../procedures/implement/branch.js';
import type { SkippedItem } from '../../procedures/implement/events.js';
import { writeDescription } from '../../procedures/implement/index.js';
import { withNothingToDo, type Implementation } from '../../procedures/implement/result.js';
import { Blobs } from '../../store/blobs.js';
import { Directory } from '../../store/directory.js';
import { isWithin } from '../../store/paths.js';
import { FolderStorage } from '../../store/storage.js';
import { withTemporaryFolder } from '../../store/temporary-folder.js';
import { CommitTrees } from '../../tasks/history/commit-trees.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { cachedRuns, markStartedHere } from '../folders/newest-run.js';
import type { Following } from '../guard/order.js';
import { testVersions } from '../guard/test-versions.js';
import { createRun } from '../run/create-run.js';
import { dryRun, type DryRun } from '../run/dry-run.js';
import { BUILT_IN } from '../run/parts.js';
import { planRun } from '../run/plan-run.js';
import { counted, listed, shortHash } from '../text.js';
import type { ImplementPlan } from './plan.js';

export interface ImplementDryRun extends Recognition, Pick<DryRun, 'format' | 'most' | 'problems'> {
  branch: string;
  start: string;
  units: { unit: string; id: string; title: string; needs: string[]; verify: string | null }[];
  skipped: SkippedItem[];
}

export async function implementDryRun(plan: ImplementPlan, warn: (text: string) => void): Promise<ImplementDryRun> {
  const { task, options, implementing, recognised } = plan;
  const { format, most, problems } = await dryRun(
    await planRun({ tasks: [task], unreadable: [] }, options, BUILT_IN, warn),
    undefined,
  );
  const { branch, start, items, skipped } = implementing;
  const units = task.units.map(({ title = '', needs }, at) => ({ ...items[at]!, title, needs }));
  const { testFiles, ...tests } = recognised;
  return { format, branch, start, units, skipped, ...tests, most, problems };
}

/** For a plan whose items are all ticked or merged. */
export async function finishAtOnce({ implementing }: ImplementPlan): Promise<Implementation> {
  const implementation = withNothingToDo(implementing);
  await writeDescription(implementation, implementing.markdown);
  return implementation;
}

/** Tests the commit that the work starts from, and then makes the run folder and the branch. */
export function startImplementation(plan: ImplementPlan, following: Following): Promise<RunFolder> {
  const { repository, implementing, task, options } = plan;
  const { onProgress } = following;
  return withTemporaryFolder('pawl-plan-', async (scratch) => {
    const base = join(scratch, 'base');
    const runPlan = await planRun({ tasks: [{ ...task, base }], unreadable: [] }, options, BUILT_IN, onProgress);
    await testStart(plan, following);
    const blobs = new Blobs(new FolderStorage(scratch));
    await new Directory(base, blobs).restore(await new CommitTrees(repository, blobs).of(implementing.start));
    // The usual runs/ would be a change to the user's work tree.
    const home = isWithin(realpathSync('.'), repository.path) ? cachedRuns() : undefined;
    const run = await createRun({ ...runPlan, home, locks: new Map() }, onProgress, { implementing });
    if (isWithin(run.path, cachedRuns())) markStartedHere(run.path);
    await new Branch(repository, implementing.branch).advance([implementing.start]);
    return run;
  });
}

async function testStart({ repository, implementing, gate }: ImplementPlan, following: Following): Promise<void> {
  const workTree = await WorkTree.open(repository.path);
  const versions = [await workTree.commit(implementing.start)];
  following.onProgress(`Testing ${shortHash(implementing.start)}, whose passing tests are the first obligations.`);
  const { ran, findings, leftOut } = await testVersions(
    { workTree, versions, options: gate, scope: 'work-tree' },
    following,
  ).catch((error: Error) => {
    // Nothing has been written, so the user has only to mend the repository or the flags.
    throw error.message.startsWith('setup')
      ? new InputError(`${repository.path}: no test runs, since its ${error.message}`)
      : error;
  });
  const failing =
    findings.length > 0 ? ` These fail already, and bind no agent: ${listed(findings.map(({ test }) => test))}.` : '';
  for (const line of [
    `${counted(ran?.passed ?? 0, 'test')} passed.${failing}`,
    ...leftOut.map((sentence) => `Left out: ${sentence}`),
  ])
    following.onProgress(line);
}
