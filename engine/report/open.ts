import { AGENTS } from '../../agents/registry.js';
import { actsOf } from '../../agents/stream.js';
import { failureText } from '../../checks/failure-text.js';
import { InputError } from '../../dags/input-error.js';
import { auditResult } from '../../procedures/audit/result.js';
import { withTestedCommits } from '../../procedures/audit/so-far.js';
import { judgeResult } from '../../procedures/judge/result.js';
import type { Act, Tools } from '../../report/data/context.js';
import { Reporter, type NamedRun } from '../../report/data/reporter.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { tablesOf } from '../compare/tables.js';
import { activityOf } from '../folders/liveness.js';
import { runFolders } from '../folders/run-folders.js';
import { aliasesOf } from './addresses.js';

const SHOWN_ACTS = ['message', 'tool-call', 'tool-result', 'compaction'];

const TOOLS: Tools = {
  async audit(run, stored) {
    const record = await withTestedCommits(run, stored);
    return { record, result: auditResult(record) };
  },
  judgeResult,
  failureText,
  tablesOf,
  // An adapter from outside the package is code, which a run's folder must not get to load.
  actsOf({ header: { settings } }, stream) {
    const agent =
      settings.custom || settings.agentModule ? undefined : AGENTS.find(({ name }) => name === settings.agent);
    return agent?.reader
      ? (actsOf(agent.reader())(stream).filter(({ type }) => SHOWN_ACTS.includes(type)) as Act[])
      : null;
  },
};

/** What a run is of, by one of its traces; `null` if that has no report. */
export function subjectOf(record: TrialRecord): Pick<NamedRun, 'kind' | 'variant'> | null {
  const { header } = record;
  if (!record.procedure) {
    const isPlan = header.implementing !== undefined;
    return { kind: 'run', variant: isPlan ? 'plan' : header.fork ? 'fork' : header.isolated && 'isolated' };
  }
  if (header.judging) return { kind: 'judging' };
  return header.history?.job.kind === 'audit' ? { kind: 'audit' } : null;
}

export function noReportError(run: RunFolder): InputError {
  return new InputError(
    `${run.path}: mining and tuning have no report. Name a folder of \`pawl run\`, \`audit\` or \`judge\`.`,
  );
}

export async function namedRun(name: string, path: string): Promise<NamedRun> {
  const run = runFolders.existing(path);
  const subject = subjectOf(await run.trace(run.trials()[0]!).read());
  if (!subject) throw noReportError(run);
  return { ...subject, name, run, aliases: aliasesOf(path), activity: await activityOf(run, () => hasEnded(run)) };
}

async function hasEnded(run: RunFolder): Promise<boolean> {
  for (const trial of run.trials()) {
    if ((await run.trace(trial).read()).standing.stop === null) return false;
    run.release(trial);
  }
  return true;
}

export function reporterOf(runs: readonly NamedRun[]): Reporter {
  return new Reporter(runs, TOOLS);
}
