import type { FindingKind } from '../../procedures/audit/findings.js';
import type { AuditFinding, AuditResult, Unbuilt } from '../../procedures/audit/result.js';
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
  kind: FindingKind | 'unbuilt' | 'unreached';
  fate: 'open' | 'repaired' | 'accepted';
  /** These, and `testsFrom`, are positions in `commits`. */
  brokeAt: number;
  fixedAt: number | null;
  testsFrom: number | null;
  repairMs: number | null;
  /** Why it does not build. */
  reason: Excerpt | null;
  tests: { name: string; failure: Excerpt | null }[];
  log: Excerpt | null;
}

export interface AuditData extends Pick<AuditResult, 'repository' | 'finished' | 'renamed' | 'flaky' | 'metrics'> {
  /** The baseline first. */
  commits: Commit[];
  /** Why it did not finish, if it failed. */
  error: Excerpt | null;
  /** The findings that are repaired or accepted. */
  closed: number;
  /** The open ones first, and then by commit. */
  groups: FindingGroup[];
}

type Incident = AuditFinding | Unbuilt;

export async function auditData({ run, room, tools }: RunContext): Promise<AuditData> {
  const record = (await run.procedure())!;
  const { repository, finished, findings, unbuilt, renamed, flaky, metrics } = tools.auditResult(record);
  const { commits } = record.header.history!;
  const tested = new Set(record.notesOf('audited').map(({ commit }) => commit));
  const positions = new Map(commits.map(({ hash }, position) => [hash, position]));
  const positionOf = (hash: string | null): number | null => (hash === null ? null : positions.get(hash)!);

  const incidents = [...unbuilt, ...findings];
  const byId = new Map<string, Incident[]>();
  for (const incident of incidents) {
    const id = idOf(incident);
    (byId.get(id) ?? byId.set(id, []).get(id)!).push(incident);
  }
  const halfOfTheRoomAmong = (texts: number): number => Math.min(LONGEST_TEXT, Math.floor(room / 2 / texts));
  const cut = (text: string | null, path: string | null): Excerpt | null =>
    text === null ? null : excerptOfText(text, halfOfTheRoomAmong(incidents.length + 1), path);
  const testsOf = (incident: Incident): FindingGroup['tests'] =>
    'kind' in incident
      ? [{ name: incident.test, failure: cut(incident.failure, incident.log) }]
      : (incident.tests ?? []).map((name) => ({ name, failure: null }));

  const groups: FindingGroup[] = [];
  for (const [id, members] of byId) {
    const first = members[0]!;
    groups.push({
      id,
      kind: kindOf(first),
      fate: first.fixedBy ? 'repaired' : first.accepted ? 'accepted' : 'open',
      brokeAt: positionOf(first.commit)!,
      fixedAt: positionOf(first.fixedBy),
      testsFrom: 'kind' in first ? positionOf(first.testsFrom) : null,
      repairMs: first.repairMs,
      reason: 'reason' in first ? cut(first.reason, first.log) : null,
      tests: members.flatMap(testsOf),
      log: await excerptOfFile(run, first.log, halfOfTheRoomAmong(byId.size)),
    });
  }
  return {
    ...{ repository, finished, renamed, flaky, metrics },
    commits: commits.map(({ hash, author, date, subject }, at) => ({
      ...{ hash, author, date, subject },
      tested: tested.has(at),
    })),
    error: cut(record.error, null),
    closed: incidents.length - metrics.open,
    groups: groups.sort((a, b) => Number(b.fate === 'open') - Number(a.fate === 'open') || a.brokeAt - b.brokeAt),
  };
}

function kindOf(incident: Incident): FindingGroup['kind'] {
  if ('kind' in incident) return incident.kind;
  return incident.tests ? 'unreached' : 'unbuilt';
}

/** Made of hashes and not of positions, so that a link holds in a later audit of the same history. */
function idOf(incident: Incident): string {
  const { commit, fixedBy, accepted } = incident;
  const testsFrom = 'kind' in incident ? incident.testsFrom : null;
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
