import { conflictNotice, refusalNotice } from '../../agents/notices.js';
import { claimFile } from '../../agents/workspace-contract.js';
import { sha256 } from '../../store/blobs.js';
import { contentOf } from '../../store/manifests.js';
import { EMPTY_TREE, overlay, splitter, subtree, treeOf, type Tree } from '../../store/tree.js';
import { slugOf } from '../../tasks/task.js';
import type { EventBody, EventOf } from '../../traces/events.js';
import type { TrialContext } from '../trial/context.js';
import { mergeWork, stillMarked } from './merge-work.js';
import { VisibleGate } from './visible-gate.js';

/** A rule for accepting work that has merged without a conflict. */
export interface MergeGate {
  /** Why the merged files may not replace the head's; `null` if they may. */
  refusal(head: Tree, merged: Tree, signal: AbortSignal): Promise<string | null>;
}

type Returned = NonNullable<EventOf<'job-closed'>['returned']>;

/** Takes the work of ended jobs into their trial. */
export class Merger {
  constructor(
    private readonly context: TrialContext,
    private gate?: MergeGate,
  ) {}

  /** The events that merge a job's files, or that send them back. */
  async merge(round: number, signal: AbortSignal): Promise<EventBody[]> {
    const { context } = this;
    const { record, store, settings } = context;
    const { started, ended } = record.jobs.get(round);
    if (!ended) throw new Error(`the job of round ${round} has not ended`);
    const headTree = record.line.head!.tree;
    const { merging } = context.hooks;
    const [base, files] = [await store.trees.load(started.base), await store.trees.load(ended.tree)];
    const theirs = (await merging?.workIn(base, files)) ?? files;
    const units = ended.units.filter((unit) => !record.claims.has(unit) && (!merging || unit === started.unit));
    if (contentOf(theirs) === contentOf(base) && units.length === 0)
      return [{ type: 'job-closed', round, verdict: 'idle' }];
    const sendBack = (verdict: 'conflict' | 'refused', returned: Returned): EventBody[] => [
      { type: 'job-closed', round, verdict, returned },
    ];

    const marked = await stillMarked(context, theirs, record.jobs.lastOf(started.unit)?.returned?.conflicts ?? []);
    if (marked.length > 0)
      return sendBack('refused', {
        files: ended.tree,
        base: started.base,
        conflicts: marked,
        reason: conflictNotice(marked),
      });

    const head = await store.trees.load(headTree);
    const { tree, conflicts } = await mergeWork(context, base, head, theirs);
    const merged = { files: await store.trees.save(tree), base: headTree, conflicts };
    if (conflicts.length > 0) return sendBack('conflict', { ...merged, reason: conflictNotice(conflicts) });

    // By the task's graph the ratchet guards each merge with the hidden tests, so no gate is needed.
    if (settings.route === 'plan') this.gate ??= new VisibleGate(context);
    const refusal = await this.gate?.refusal(head, tree, signal);
    if (refusal) return sendBack('refused', { ...merged, reason: refusalNotice(refusal) });

    const request = { round, unit: started.unit, isClaimed: units.length > 0, head, merged: tree };
    const verdict = (await merging?.judge(request, signal)) ?? { events: [] };
    if ('refusal' in verdict) return sendBack('refused', { ...merged, reason: verdict.refusal });

    const restorePoint = await this.restorePointWith(units, ended.restorePoint);
    // Where a format judges merges, its verdicts change with each, so even one that changes no file needs a checkpoint.
    const content = merging ? sha256(`${contentOf(tree)} ${round}`) : contentOf(tree);
    return [
      ...verdict.events,
      { type: 'merged', round, units, unclaimed: record.standing.unclaimed - units.length },
      { type: 'snapshot', trigger: 'round-end', tree: merged.files, content, restorePoint },
    ];
  }

  /** The trial's restore point, with these units' claim files from the job's. */
  private async restorePointWith(units: readonly string[], ofJob: string): Promise<string> {
    const { record, store, task } = this.context;
    const files = new Set(task.units.filter(({ id }) => units.includes(id)).map((unit) => claimFile(slugOf(unit))));
    const claims = splitter((path) => files.has(path))(subtree(await store.trees.load(ofJob), 'workspace')).matched;
    const before = record.restorePoint ? await store.trees.load(record.restorePoint) : EMPTY_TREE;
    return store.trees.save(overlay(before, treeOf([['workspace', claims]])));
  }
}
