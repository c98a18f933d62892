import type { Acceptance, Job } from '../history/events.js';
import { INCIDENT_KINDS, type IncidentKind } from './findings.js';

/** How one `Pawl-Accept` trailer was read. */
export interface Trailer {
  commit: string;
  value: string;
  /** All of its commit's findings, those of the kind or the test that it names, or none since it is not trusted. */
  accepts: 'commit' | 'kind' | 'test' | 'nothing';
}

/** A trailer that a merge hides must name a test, or it would accept what the rest of its branch lost. */
export function readTrailers(
  { trailers = [], trustsTrailers }: Job<'audit'>,
  isTest: (name: string) => boolean,
): Trailer[] {
  return trailers.map(({ commit, value, isHidden }) => {
    const named = isTest(value) ? 'test' : kindNamed(value) ? 'kind' : 'commit';
    return { commit, value, accepts: trustsTrailers && (named === 'test' || !isHidden) ? named : 'nothing' };
  });
}

export function acceptanceOf({ commit, value, accepts }: Trailer): Acceptance[] {
  if (accepts === 'nothing') return [];
  return [
    { commit, ...(accepts === 'test' && { test: value }), ...(accepts === 'kind' && { kind: kindNamed(value) }) },
  ];
}

export function covers(entry: Acceptance, { kind, test, commit }: Acceptance & { commit: string }): boolean {
  return (entry.kind ?? kind) === kind && (entry.test ?? test) === test && commit.startsWith(entry.commit ?? '');
}

function kindNamed(value: string): IncidentKind | undefined {
  return INCIDENT_KINDS.find((kind) => kind === value.toLowerCase());
}
