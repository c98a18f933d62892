import type { TrialRecord } from '../../traces/record.js';
import type { UpstreamVerdict } from '../../traces/state/upstream.js';

export interface UpstreamResult extends UpstreamVerdict {
  /** Why Pawl's rule gives the other verdict; `null` where the two agree, or Pawl's rule cannot be applied. */
  difference: string | null;
}

/** LoopsBench's verdict on a trial. */
export function upstreamResult(record: TrialRecord): UpstreamResult {
  const { header, line, standing } = record;
  const none = (reason: string): UpstreamResult => ({ resolved: null, reason, difference: null });
  if (standing.stop === null) return none('the trial has not ended');
  // After Pawl's own failure, the last checkpoint is not the agent's last word.
  if (standing.stop === 'error' && !header.imported) return none('the trial ended in an error');
  if (!line.upstream) return none('the suite was never run');
  const { resolved, reason } = line.upstream;
  const graded = !header.imported?.unknown.includes('units');
  return { resolved, reason, difference: graded ? difference(record, resolved === true) : null };
}

function difference({ header, line }: TrialRecord, resolved: boolean): string | null {
  const { ledger, reports } = line;
  if (ledger.frontier.resolved === resolved) return null;
  if (!resolved) return 'every tested unit passes, but LoopsBench judges the run of the suite as a whole';
  const unit = ledger.frontier.units.findIndex(
    ({ tested, passing, releasedAt }) => tested && !passing && releasedAt !== null,
  );
  const name = `unit ${JSON.stringify(header.task.units[unit]?.id)}`;
  const report = reports.get(unit);
  const [test] = ledger.tally(unit)?.failing ?? [];
  if (test !== undefined) {
    const verdict = report?.tests.get(test);
    const fate = verdict === undefined ? 'was not reported' : verdict === 'skipped' ? 'was skipped' : 'failed';
    return `${name} must pass ${JSON.stringify(test)}, which ${fate}`;
  }
  if (report?.fault) return `${name} does not pass: ${report.fault}`;
  return `every test of ${name} was skipped, and Pawl needs one to pass`;
}

declare module '../../traces/extension.js' {
  interface AddedResult {
    /** Only for a LoopsBench task. */
    upstream?: UpstreamResult;
  }
}
