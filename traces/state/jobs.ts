import type { JobVerdict } from '../../dags/steps.js';
import type { EventOf } from '../events.js';

export interface JobRecord {
  started: EventOf<'job-started'>;
  ended?: EventOf<'job-ended'>;
  closed?: EventOf<'job-closed'>;
}

/** The parallel agents' rounds of a `dynamic` trial. */
export class Jobs {
  readonly byRound = new Map<number, JobRecord>();
  private readonly closedByUnit = new Map<string, EventOf<'job-closed'>[]>();

  get(round: number): JobRecord {
    const job = this.byRound.get(round);
    if (!job) throw new Error(`no job has round ${round}`);
    return job;
  }

  close(closed: EventOf<'job-closed'>): void {
    const job = this.get(closed.round);
    job.closed = closed;
    this.closedByUnit.set(job.started.unit, [...(this.closedByUnit.get(job.started.unit) ?? []), closed]);
  }

  /** The units for which a job has closed. */
  get triedUnits(): string[] {
    return [...this.closedByUnit.keys()];
  }

  verdictsOf(unit: string): JobVerdict[] {
    return (this.closedByUnit.get(unit) ?? []).map(({ verdict }) => verdict);
  }

  lastOf(unit: string): EventOf<'job-closed'> | undefined {
    return this.closedByUnit.get(unit)?.at(-1);
  }
}

/** Where a job's own trace is, beside its prompt and logs. */
export function jobAddress(trial: string, round: number): string {
  return `${trial}/rounds/${round}`;
}
