import type { TraceEvent } from '../../traces/events.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { EXIT, Stopped } from '../exit.js';
import { printMined } from '../mine/print-mined.js';
import { playProcedure, type ProcedureOptions } from '../../engine/procedure/procedure.js';
import { showAudit, type AuditOutputs } from './show.js';

export { showAudit as show };

export async function attend(run: RunFolder, options: AuditOutputs & ProcedureOptions): Promise<void> {
  const record = await playProcedure(run, options, progressOf);
  const { job } = record.header.history!;
  if (job.kind === 'audit') return showAudit(run, record, { ...options, keep: true });
  if (record.standing.stop === 'cancelled')
    throw new Stopped('mining was cancelled, so no task was written.', EXIT.infrastructure);
  printMined(job.out, options.json ?? false);
}

function progressOf(event: TraceEvent, { header }: TrialRecord): string | null {
  if (event.type !== 'probed' || event.cached) return null;
  const { commit, testsFrom, attempt } = event;
  const { commits } = header.history!;
  const short = (position: number): string => commits[position]!.hash.slice(0, 7);
  const how = `${commit === testsFrom ? '' : ` with the tests of ${short(testsFrom)}`}${attempt > 0 ? ' again' : ''}`;
  return `${commit + 1}/${commits.length}  tested ${short(commit)}${how}  ${commits[commit]!.subject}`;
}
