import { conflictNotice, refusalNotice } from '../../agents/notices.js';
import { CLAIMS, claimFile, PLANS } from '../../agents/workspace-contract.js';
import { jobAllowanceMs, reasonToGiveUp } from '../../dags/dispatch.js';
import type { Stop } from '../../dags/steps.js';
import { isSpent } from '../../dags/stop-rules.js';
import { contentOf } from '../../store/manifests.js';
import { EMPTY_TREE, overlay, splitter, subtree, treeOf, type Tree } from '../../store/tree.js';
import { slugOf } from '../../tasks/task.js';
import { bodyOf, type EventBody, type EventOf } from '../../traces/events.js';
import type { TrialRecord } from '../../traces/record.js';
import { feedbackFor } from '../feedback/index.js';
import { rulesOf } from '../trial/rules.js';
import type { TrialContext } from '../trial/context.js';
import type { VisibleGate } from './visible-gate.js';

/** Hands units to workers, and takes their work in. Every trial has one, so it loads its tools only when it needs them. */
export class Dispatcher {
  private gate: VisibleGate | undefined;

  constructor(private readonly context: TrialContext) {}

  /** The events that start one more worker, or the reason why none can start. */
  async nextJob(signal: AbortSignal): Promise<EventBody[] | Stop> {
    const { readyUnits } = await import('./route.js');
    const { context } = this;
    const { record, settings } = context;
    const { standing, line } = record;
    const { limits } = rulesOf(record.header);
    const ready = readyUnits(context, limits);
    const allowanceMs = jobAllowanceMs(standing, limits, settings.workers, ready.length);
    const { resolved } = line.ledger.frontier;
    if (limits.untilResolved && resolved) return 'resolved';
    if (
      ready.length === 0 &&
      !limits.untilResolved &&
      standing.unclaimed === 0 &&
      (resolved || settings.route === 'plan')
    )
      return 'claimed';
    if (ready.length === 0 && resolved && settings.route === 'dag') return 'resolved';
    if (allowanceMs <= 0) return 'time';
    if (isSpent(standing.spent, limits.budget)) return 'budget';
    if (ready.length === 0)
      return context.task.units.some(({ id }) => reasonToGiveUp(record.jobs.verdictsOf(id), limits) === 'rounds')
        ? 'rounds'
        : 'stalled';

    // Work that came back goes out first, before it can meet another conflict.
    const { id: unit } = ready.find(({ id }) => record.jobs.lastOf(id)?.returned) ?? ready[0]!;
    const last = record.jobs.lastOf(unit);
    const { files, base, reason } = last?.returned ?? { files: line.head!.tree, base: line.head!.tree, reason: '' };
    const { text, calls } = last ? await feedbackFor(context, signal, unit) : { text: '', calls: [] };
    const brief = [reason, text].filter(Boolean).join('\n\n');
    return [...calls, { type: 'job-started', round: standing.rounds + 1, unit, brief, allowanceMs, files, base }];
  }

  /** The first events of a worker's own trace. It has the claims and the plan, and a new repository and home folder. */
  async opening(round: number): Promise<EventBody[]> {
    const { record, store } = this.context;
    const { unit, brief, files } = record.jobs.get(round).started;
    const { header, prepared } = record;
    const kept = splitter((path) => path === PLANS || path === CLAIMS)(
      await this.bookkeeping(record.restorePoint),
    ).matched;
    const restorePoint = await store.trees.save(
      treeOf([
        ['workspace', kept],
        ['home', await store.trees.load(prepared!.home)],
      ]),
    );
    const settings = { ...header.settings, pollMs: 0 };
    return [
      { ...bodyOf(header), task: { ...header.task, units: [] }, settings, job: { unit, brief } },
      bodyOf(prepared!),
      {
        type: 'snapshot',
        trigger: 'start',
        tree: files,
        content: contentOf(await store.trees.load(files)),
        restorePoint,
      },
      { type: 'round-started', round },
    ];
  }

  ending(round: number, own: TrialRecord): EventOf<'job-ended'> {
    const { agentMs, spent } = own.standing;
    const { toolCalls, toolTally, gaveUp, compactions, calls } = own;
    const units = [...own.claims.keys()].filter((unit) => !this.context.record.claims.has(unit));
    const [tree, restorePoint, session] = [own.lastSnapshot!.tree, own.restorePoint!, own.sessions.get(round) ?? null];
    return {
      type: 'job-ended',
      round,
      tree,
      restorePoint,
      units,
      agentMs,
      spent,
      calls,
      session,
      toolCalls,
      toolTally,
      gaveUp,
      compactions,
    };
  }

  /** The events that merge a worker's files, or that send them back. */
  async merge(round: number, signal: AbortSignal): Promise<EventBody[]> {
    const { mergeWork, stillMarked } = await import('./merge-work.js');
    const { context } = this;
    const { record, store, settings, task } = context;
    const { started, ended } = record.jobs.get(round);
    const load = (tree: string): Promise<Tree> => store.trees.load(tree);
    const [base, head, theirs] = [
      await load(started.base),
      await load(record.line.head!.tree),
      await load(ended!.tree),
    ];
    const units = ended!.units.filter((unit) => !record.claims.has(unit));
    if (contentOf(theirs) === contentOf(base) && units.length === 0)
      return [{ type: 'job-closed', round, verdict: 'idle' }];

    const sendBack = async (
      verdict: 'conflict' | 'refused',
      files: Tree,
      from: string,
      conflicts: string[],
      reason: string,
    ): Promise<EventBody[]> => [
      {
        type: 'job-closed',
        round,
        verdict,
        returned: { files: await store.trees.save(files), base: from, conflicts, reason },
      },
    ];
    const marked = await stillMarked(context, theirs, record.jobs.lastOf(started.unit)?.returned?.conflicts ?? []);
    if (marked.length > 0) return sendBack('refused', theirs, started.base, marked, conflictNotice(marked));
    const { tree, conflicts } = await mergeWork(context, base, head, theirs);
    if (conflicts.length > 0)
      return sendBack('conflict', tree, record.line.head!.tree, conflicts, conflictNotice(conflicts));
    const refusal = settings.route === 'plan' ? await (await this.openGate()).refusal(head, tree, signal) : null;
    if (refusal) return sendBack('refused', tree, record.line.head!.tree, [], refusalNotice(refusal));

    const files = new Set(task.units.filter(({ id }) => units.includes(id)).map((unit) => claimFile(slugOf(unit))));
    const claims = splitter((path) => files.has(path))(await this.bookkeeping(ended!.restorePoint)).matched;
    const before = record.restorePoint ? await load(record.restorePoint) : EMPTY_TREE;
    const restorePoint = await store.trees.save(overlay(before, treeOf([['workspace', claims]])));
    return [
      { type: 'merged', round, units, unclaimed: record.standing.unclaimed - units.length },
      {
        type: 'snapshot',
        trigger: 'round-end',
        tree: await store.trees.save(tree),
        content: contentOf(tree),
        restorePoint,
      },
    ];
  }

  private async openGate(): Promise<VisibleGate> {
    return (this.gate ??= new (await import('./visible-gate.js')).VisibleGate(this.context));
  }

  private async bookkeeping(restorePoint: string | null): Promise<Tree> {
    return restorePoint ? subtree(await this.context.store.trees.load(restorePoint), 'workspace') : EMPTY_TREE;
  }
}
