import type { TrialContext } from '../../activities/trial/context.js';
import { permanentFailure } from '../../activities/trial/failures.js';
import type { TrialHooks } from '../../activities/trial/hooks.js';
import { REQUIREMENTS } from '../../agents/workspace-contract.js';
import type { UnitRun } from '../../checks/session.js';
import { InputError } from '../../dags/input-error.js';
import { nodeAt } from '../../store/tree.js';
import type { Unit } from '../../tasks/task.js';
import type { TrialRecord } from '../../traces/record.js';
import { commitsOf, implementingOf } from './events.js';
import { branchOf, judgeMerge } from './gate.js';
import { ownWork } from './project-files.js';
import { itemPrompt } from './prompt.js';

export function implementHooks(context: TrialContext): TrialHooks {
  const { record, task, store } = context;
  const { items, unchangeable, excludes } = implementingOf(record);
  const fixed = new Set([...unchangeable, ...task.units.map(({ id }) => `${REQUIREMENTS}/${id}.yaml`)]);

  /** The gate has tested a unit before it is merged, so in the ledger a unit passes from its merge on. */
  const run = ({ id }: Unit): Promise<UnitRun> => {
    const merged = commitsOf(record).find(({ unit }) => unit === id);
    const text = merged ? [`It is merged as ${merged.commit}.`, ...merged.evidence].join('\n') : 'It is not merged.';
    const tests = new Map([['is merged', merged ? 'passed' : 'failed'] as const]);
    return Promise.resolve({ report: { tests, fault: null }, log: { name: `units/${id}`, text: `${text}\n` } });
  };

  return {
    workerPrompt: (unit, brief) =>
      itemPrompt(task.instruction, unit, items.find((item) => item.unit === unit.id)!.verify, brief),
    merging: {
      async workIn(base, files) {
        const [committed, prepared] = [
          await store.trees.load(task.base),
          await store.trees.load(record.checkpoints[0]!.tree),
        ];
        const isInstalled = (path: string): boolean => nodeAt(prepared, path) !== undefined && !nodeAt(committed, path);
        return ownWork(base, files, { unchangeable: fixed, excludes, isInstalled }, store.blobs);
      },
      judge: (request, signal) => judgeMerge(context, request, signal),
    },
    subjects: () => async () => {
      // A checkpoint follows every merge, and this is the only hook that runs then.
      await moveBranchToLastCommit(record);
      return { withSession: (work) => work({ run }), rechecks: 0, overruled: [] };
    },
  };
}

/** The branch moves only once the trace holds the commit, so a crash leaves it behind the trace and never ahead. */
async function moveBranchToLastCommit(record: TrialRecord): Promise<void> {
  const branch = await branchOf(record);
  const commits = [implementingOf(record).start, ...commitsOf(record).map(({ commit }) => commit)];
  await branch.advance(commits).catch((error: unknown) => {
    throw error instanceof InputError ? permanentFailure(error.message) : error;
  });
}
