import { sha256 } from '../../store/blobs.js';
import type { Measure } from '../results/run-means.js';
import type { RunSummary } from '../results/run-result.js';
import { trialAddress, type RunFolder } from '../run-folder.js';
import { conditionsOf } from './conditions.js';
import { leftTestablePatch, type Covered } from './coverage.js';

export interface LoadedRun extends Covered {
  name: string;
  /** Equal for the runs of one agent, model and guidance. */
  agentKey: string;
  guidance: string | null;
  summary: RunSummary;
  /** By task, each of the conditions as JSON. */
  conditions: Map<string, string[]>;
}

export async function loadRun(name: string, folder: RunFolder): Promise<LoadedRun> {
  // A record does not keep the workspace's first content, so the traces are read again with a listener.
  const run = folder.reopened();
  const startContents = new Map<string, string>();
  run.listener = (trial, event) => {
    if (event.type === 'snapshot' && !startContents.has(trial)) startContents.set(trial, event.content);
  };
  const conditions = new Map<string, string[]>();
  const covered = new Map<string, number>();
  let agentKey = '';
  let guidance: string | null = null;
  const { trials, summary } = await run.score((record, { task, attempt, agent, model }, trial) => {
    const { settings } = record.header;
    conditions.set(task, conditionsOf(record.header));
    guidance = settings.guidance ? sha256(settings.guidance).slice(0, 8) : null;
    // Every `--agent-cmd` that was given no name has this one.
    agentKey = JSON.stringify([agent, model, agent === 'command' ? settings.custom?.command : null, guidance]);
    const testable = leftTestablePatch(record, startContents.get(trial));
    if (testable !== null) covered.set(trialAddress(task, attempt), Number(testable));
  });
  const isCovered: Measure = ({ task, attempt }) => covered.get(trialAddress(task, attempt));
  return { name, agentKey, guidance, trials, summary, conditions, isCovered };
}
