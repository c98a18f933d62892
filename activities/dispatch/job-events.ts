import { CLAIMS, PLANS } from '../../agents/workspace-contract.js';
import { contentOf } from '../../store/manifests.js';
import { EMPTY_TREE, splitter, subtree, treeOf } from '../../store/tree.js';
import { bodyOf, type EventBody, type EventOf } from '../../traces/events.js';
import type { TrialRecord } from '../../traces/record.js';
import { feedbackFor } from '../feedback/index.js';
import type { TrialContext } from '../trial/context.js';

/** The workflow's choice of the next job. `unit` is a position in the task. */
export interface JobOrder {
  round: number;
  unit: number;
  allowanceMs: number;
}

/** The events that start a job. Its agent begins from the work that was sent back, if any was, and is told why. */
export async function jobStart(context: TrialContext, order: JobOrder, signal: AbortSignal): Promise<EventBody[]> {
  const { jobs, line } = context.record;
  const unit = context.task.units[order.unit]!.id;
  const last = jobs.lastOf(unit);
  const { files, base, reason } = last?.returned ?? { files: line.head!.tree, base: line.head!.tree, reason: '' };
  const { text, calls } = last ? await feedbackFor(context, signal, unit) : { text: '', calls: [] };
  const brief = [reason, text].filter(Boolean).join('\n\n');
  return [...calls, { type: 'job-started', ...order, unit, brief, files, base }];
}

/** The first events of a job's own trace. Its agent has the claims and the plan, and a new repository and home folder. */
export async function jobOpening({ record, store: { trees } }: TrialContext, round: number): Promise<EventBody[]> {
  const { unit, brief, files } = record.jobs.get(round).started;
  const { header, prepared } = record;
  const latest = record.restorePoint ? await trees.load(record.restorePoint) : EMPTY_TREE;
  const kept = splitter((path) => path === PLANS || path === CLAIMS)(subtree(latest, 'workspace')).matched;
  const home = await trees.load(prepared!.home);
  const restorePoint = await trees.save(treeOf(Object.entries({ workspace: kept, home })));
  const settings = { ...header.settings, pollMs: 0 };
  return [
    { ...bodyOf(header), task: { ...header.task, units: [] }, settings, job: { unit, brief }, fork: undefined },
    bodyOf(prepared!),
    { type: 'snapshot', trigger: 'start', tree: files, content: contentOf(await trees.load(files)), restorePoint },
    { type: 'round-started', round },
  ];
}

/** Sums a job's own trace up for its trial's. */
export function jobEnding(trial: TrialRecord, round: number, own: TrialRecord): EventOf<'job-ended'> {
  const { agentMs, spent } = own.standing;
  const { toolCalls, toolTally, gaveUp, compactions, calls } = own;
  const units = [...own.claims.keys()].filter((unit) => !trial.claims.has(unit));
  const work = { tree: own.lastSnapshot!.tree, restorePoint: own.restorePoint!, units };
  const usage = { agentMs, spent, calls, toolCalls, toolTally, gaveUp, compactions };
  return { type: 'job-ended', round, ...work, ...usage, session: own.sessions.get(round) ?? null };
}
