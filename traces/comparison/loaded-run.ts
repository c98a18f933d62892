import { sha256 } from '../../store/blobs.js';
import { isScored, type Measure } from '../results/run-means.js';
import type { RunSummary } from '../results/run-result.js';
import { trialAddress, type RunFolder } from '../run-folder.js';
import { conditionsOf } from './conditions.js';
import { progressOf, type Progress } from './progress.js';
import { leftTestablePatch, type Covered } from './coverage.js';

export interface LoadedRun extends Covered {
  name: string;
  /** Equal for the runs of one agent and model. */
  modelKey: string;
  /** Equal for the runs of one agent, model and guidance. */
  agentKey: string;
  guidance: string | null;
  summary: RunSummary;
  /** By task, each of the conditions as JSON. */
  conditions: Map<string, string[]>;
  /** Whether each trial is one unit of a task. */
  isolated: boolean;
  /** Of each scored trial. */
  progress: Progress[];
}

export async function loadRun(name: string, folder: RunFolder): Promise<LoadedRun> {
  // A record does not keep the workspace's first content, so the traces are read again with a listener.
  const run = folder.reopened();
  const startContents = new Map<string, string>();
  // Nor does it keep how many model calls came before each checkpoint. Traces are read one after another.
  const callsAtSnapshot = new Map<number, number>();
  const callsAtCheckpoint = new Map<number, number>();
  run.listener = (trial, event, { calls }) => {
    if (event.type === 'checkpoint') callsAtCheckpoint.set(event.checkpoint, callsAtSnapshot.get(event.snapshot) ?? 0);
    if (event.type !== 'snapshot') return;
    callsAtSnapshot.set(event.seq, calls.length);
    if (!startContents.has(trial)) startContents.set(trial, event.content);
  };
  const conditions = new Map<string, string[]>();
  const covered = new Map<string, number>();
  const progress: Progress[] = [];
  let modelKey = '';
  let guidance: string | null = null;
  const { trials, summary } = await run.score((record, result, trial) => {
    const { task, attempt, agent, model } = result;
    if (isScored(result)) progress.push(progressOf(record, result, callsAtCheckpoint));
    const { settings } = record.header;
    conditions.set(task, conditionsOf(record.header));
    guidance = settings.guidance ? sha256(settings.guidance).slice(0, 8) : null;
    // Every `--agent-cmd` that was given no name has this one.
    modelKey = JSON.stringify([agent, model, agent === 'command' ? settings.custom?.command : null]);
    const testable = leftTestablePatch(record, startContents.get(trial));
    if (testable !== null) covered.set(trialAddress(task, attempt), Number(testable));
  });
  const isCovered: Measure = ({ task, attempt }) => covered.get(trialAddress(task, attempt));
  const isolated = trials.some(({ isolatedUnit }) => isolatedUnit !== undefined);
  const agentKey = JSON.stringify([modelKey, guidance]);
  return { name, modelKey, agentKey, guidance, trials, summary, conditions, isolated, progress, isCovered };
}
