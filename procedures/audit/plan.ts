import type { ProcedurePlan } from '../../activities/procedure.js';
import { trailersIn } from '../../tasks/history/trailers.js';
import type { Acceptance } from '../history/events.js';
import { planHistory, type HistoryOptions } from '../history/plan.js';
import type { IncidentKind } from './findings.js';
import { settingsFilesOf } from './settings-files.js';

export interface AuditOptions extends HistoryOptions {
  every?: number;
  exhaustive?: boolean;
  accepted?: Acceptance[];
  /** The settings and accept files that these options are from. */
  filesRead?: string[];
  failOn?: IncidentKind[];
  trustTrailers?: boolean;
}

export function planAudit(options: AuditOptions): Promise<ProcedurePlan> {
  const { every = 1, exhaustive = false, accepted = [], failOn, trustTrailers: trustsTrailers } = options;
  return planHistory(options, async (repository, commits) => ({
    ...{ kind: 'audit', every, exhaustive, accepted, failOn, trustsTrailers },
    trailers: await trailersIn(repository, commits, 'Pawl-Accept'),
    settingsFiles: await settingsFilesOf(repository, options.filesRead ?? [], [commits[0]!.hash, commits.at(-1)!.hash]),
    uncommitted: await repository.uncommittedFiles(),
  }));
}
