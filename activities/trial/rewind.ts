import { undoneNotice } from '../../agents/notices.js';
import { PLANS, requirementsOf } from '../../agents/workspace-contract.js';
import { contentOf } from '../../store/manifests.js';
import { EMPTY_TREE, subtree, treeOf, type Tree } from '../../store/tree.js';
import type { EventBody } from '../../traces/events.js';
import type { TrialContext } from './context.js';

/** Undoes the open round, or the merge in hand. The agent keeps its plan, and its home folder with its sessions. */
export async function rollBack({ record, store, task }: TrialContext): Promise<EventBody[]> {
  const { head, claims, restorePoint: older } = record.savepoint!;
  const load = async (tree: string | null): Promise<Tree> => (tree ? store.trees.load(tree) : EMPTY_TREE);
  const [then, now] = [await load(older), await load(record.restorePoint)];
  const before = subtree(then, 'workspace');
  const plans = subtree(subtree(now, 'workspace'), PLANS);
  const workspace = { ...before, entries: new Map(before.entries).set(PLANS, plans) };
  const rolledBack: EventBody = {
    type: 'rolled-back',
    checkpoint: head.number,
    content: contentOf(await load(head.tree)),
    restorePoint: await store.trees.save(
      treeOf([
        ['workspace', workspace],
        ['home', subtree(now, 'home')],
        ['start', subtree(then, 'start')],
      ]),
    ),
    unclaimed: requirementsOf(task).length - claims.size,
  };
  const job = record.standing.jobs.find(({ stage }) => stage === 'merging');
  if (!job) return [rolledBack];
  const reason = undoneNotice(task, record.openRegressions(), 'merge');
  const returned = { files: record.line.head!.tree, base: head.tree, conflicts: [], reason };
  return [rolledBack, { type: 'job-closed', round: job.round, verdict: 'regressed', returned }];
}

/** Sets the stage for the next round of a replay: the recorded run's code, and what its agent was told of that. */
export async function adoptTurn({ record, store, task }: TrialContext): Promise<EventBody[]> {
  const { rounds } = record.standing;
  const { claims, feedback } = record.header.replay!.turns[rounds - 1]!;
  const content = contentOf(await store.trees.load(record.checkpoints[0]!.tree));
  return [
    { type: 'adopted', turn: rounds - 1, content, unclaimed: requirementsOf(task).length - claims.length },
    { type: 'feedback', round: rounds + 1, text: feedback ?? '' },
  ];
}
