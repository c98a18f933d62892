import type { ProcedurePlan } from '../../activities/procedure.js';
import { trailersIn } from '../../tasks/history/trailers.js';
import type { Acceptance } from '../history/events.js';
import { planHistory, type HistoryOptions } from '../history/plan.js';
import type { IncidentKind } from './findings.js';

export interface AuditOptions extends HistoryOptions {
  every?: number;
  exhaustive?: boolean;
  accepted?: Acceptance[];
  failOn?: IncidentKind[];
  trustTrailers?: boolean;
}

export function planAudit(options: AuditOptions): Promise<ProcedurePlan> {
  const { every = 1, exhaustive = false, accepted = [], failOn, trustTrailers: trustsTrailers } = options;
  return planHistory(options, async (repository, commits) => ({
    ...{ kind: 'audit', every, exhaustive, accepted, failOn, trustsTrailers },
    trailers: await trailersIn(repository, commits, 'Pawl-Accept'),
    uncommitted: await repository.uncommittedFiles(),
  }));
}
