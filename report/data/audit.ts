import { groupBy } from '../../dags/collections.js';
import type { IncidentKind } from '../../procedures/audit/findings.js';
import type { AnyIncident as Incident, AuditResult } from '../../procedures/audit/result.js';
import { incidentsOf } from '../../traces/incidents.js';
import { excerptOfFile, excerptOfText, type Excerpt, type RunContext } from './context.js';

const LONGEST_TEXT = 100_000;

export interface Commit {
  hash: string;
  author: string;
  date: string;
  subject: string;
  tested: boolean;
}

/** Findings of one kind, commit and fate, or one stretch of commits that do not build. */
export interface FindingGroup {
  /** What `route.item` selects it by. */
  id: string;
  kind: IncidentKind | 'unreached';
  fate: 'open' | 'repaired' | 'accepted' | 'preexisting';
  /** These, and `testsFrom`, are positions in `commits`. */
  brokeAt: number;
  fixedAt: number | null;
  testsFrom: number | null;
  repairMs: number | null;
  /** Why it does not build. */
  reason: Excerpt | null;
  tests: { name: string; failure: Excerpt | null; diff: string | null }[];
  log: Excerpt | null;
}

export interface AuditData extends Pick<
  AuditResult,
  'repository' | 'finished' | 'renamed' | 'flaky' | 'metrics' | 'ran' | 'leftOut' | 'uncommitted'
> {
  /** The baseline first. */
  commits: Commit[];
  /** Why it did not finish, if it failed. */
  error: Excerpt | null;
  /** The findings that are repaired or accepted. */
  closed: number;
  /** In the order of their commits. Commits with an open finding come first. */
  groups: FindingGroup[];
}

export async function auditData({ run, room, tools }: RunContext): Promise<AuditData> {
  const { record, result } = await tools.audit(run, (await run.procedure())!);
  const { repository, finished, renamed, flaky, metrics, ran, leftOut, uncommitted } = result;
  const { commits } = record.header.history!;
  const tested = new Set(record.notesOf('audited').map(({ commit }) => commit));
  const positions = new Map(commits.map(({ hash }, position) => [hash, position]));
  const positionOf = (hash: string | null): number | null => (hash === null ? null : positions.get(hash)!);

  const incidents: Incident[] = incidentsOf(result);
  const byId = groupBy(incidents, idOf);
  const halfOfTheRoomAmong = (texts: number): number => Math.min(LONGEST_TEXT, Math.floor(room / 2 / texts));
  const cut = (text: string | null, path: string | null): Excerpt | null =>
    text === null ? null : excerptOfText(text, halfOfTheRoomAmong(incidents.length + 1), path);
  const testsOf = (incident: Incident): FindingGroup['tests'] =>
    incident.kind === 'unbuilt'
      ? (incident.tests ?? []).map((name) => ({ name, failure: null, diff: null }))
      : [
          {
            name: incident.test,
            failure: cut('failure' in incident ? incident.failure : null, incident.log),
            diff: incident.diff,
          },
        ];

  const groups: FindingGroup[] = [];
  for (const [id, members] of byId) {
    const [first] = members;
    groups.push({
      id,
      kind: kindOf(first),
      fate: fateOf(first),
      brokeAt: positionOf(first.commit)!,
      fixedAt: positionOf(first.fixedBy),
      testsFrom: 'testsFrom' in first ? positionOf(first.testsFrom) : null,
      repairMs: first.repairMs,
      reason: 'reason' in first ? cut(first.reason, first.log) : null,
      tests: members.flatMap(testsOf),
      log: await excerptOfFile(run, first.log, halfOfTheRoomAmong(byId.size)),
    });
  }
  const atFault = new Set(groups.filter(({ fate }) => fate === 'open').map(({ brokeAt }) => brokeAt));
  // Within a commit, open groups come first. What was wrong at the baseline already comes after all the rest.
  const rank = ({ brokeAt, fate }: FindingGroup): number =>
    (atFault.has(brokeAt) ? 0 : commits.length) +
    brokeAt +
    (fate === 'open' ? 0 : 0.5) +
    (fate === 'preexisting' ? commits.length : 0);
  return {
    ...{ repository, finished, renamed, flaky, metrics, ran, leftOut, uncommitted },
    commits: commits.map(({ hash, author, date, subject }, at) => ({
      ...{ hash, author, date, subject },
      tested: tested.has(at),
    })),
    error: cut(record.error, null),
    closed: incidents.filter((incident) => ['repaired', 'accepted'].includes(fateOf(incident))).length,
    groups: groups.sort((a, b) => rank(a) - rank(b)),
  };
}

function fateOf({ preexisting, fixedBy, accepted }: Incident): FindingGroup['fate'] {
  return preexisting ? 'preexisting' : fixedBy ? 'repaired' : accepted ? 'accepted' : 'open';
}

function kindOf(incident: Incident): FindingGroup['kind'] {
  if (incident.kind !== 'unbuilt') return incident.kind;
  return incident.tests ? 'unreached' : 'unbuilt';
}

/** Made of hashes and not of positions, so that a link holds in a later audit of the same history. */
function idOf(incident: Incident): string {
  const { commit, fixedBy, accepted } = incident;
  const testsFrom = 'testsFrom' in incident ? incident.testsFrom : null;
  return [
    kindOf(incident),
    commit.slice(0, 12),
    testsFrom && `from-${testsFrom.slice(0, 12)}`,
    fixedBy && `until-${fixedBy.slice(0, 12)}`,
    accepted && 'accepted',
  ]
    .filter(Boolean)
    .join('-');
}
