import type { TraceEvent } from '../../traces/events.js';
import { shortHash } from '../../traces/figures.js';
import type { TrialRecord } from '../../traces/record.js';
import { historyOf } from '../history/events.js';

export function auditProgress(event: TraceEvent, record: TrialRecord): string | null {
  if (event.type !== 'probed' || event.cached) return null;
  const { commit, testsFrom, attempt } = event;
  const { commits } = historyOf(record);
  const short = (position: number): string => shortHash(commits[position]!.hash);
  const how = `${commit === testsFrom ? '' : ` with the tests of ${short(testsFrom)}`}${attempt > 0 ? ' again' : ''}`;
  return `${commit + 1}/${commits.length}  tested ${short(commit)}${how}  ${commits[commit]!.subject}`;
}
