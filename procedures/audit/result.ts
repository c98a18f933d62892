import { incidentsOf } from '../../traces/incidents.js';
import { acceptanceOf, covers, readTrailers, type Trailer } from './acceptance.js';
import { FINDING_KINDS, USUALLY_BLOCKING, type Finding, type FindingKind, type IncidentKind } from './findings.js';
import { coverageOf, type Coverage } from './coverage.js';
import type { Verdict } from '../../dags/verdicts.js';
import { FORMAT } from '../../traces/events.js';
import { historyOf, jobOf } from '../history/events.js';
import type { TrialRecord } from '../../traces/record.js';
import { foldCommits } from './fold-commits.js';

/** What a finding and an outage share. Commits are full hashes. */
export interface Incident {
  commit: string;
  author: string;
  date: string;
  subject: string;
  fixedBy: string | null;
  /** The time between its commit and the one that repaired it. */
  repairMs: number | null;
  accepted: boolean;
  /** It was so at the baseline already. `commit` is then that baseline, which is not to blame. */
  preexisting: boolean;
  /** A path from the audit's folder. */
  log: string | null;
}

export interface AuditFinding extends Incident {
  test: string;
  kind: FindingKind;
  failure: string | null;
  /** For `rewritten`: the commit whose version of the test fails. */
  testsFrom: string | null;
  /** For `rewritten`: how the test, or what it reads, has been edited since. */
  diff: string | null;
}

/** A test that still passes, with fewer assertions. */
export interface Weakened extends Incident {
  test: string;
  assertionsBefore: number;
  assertionsAfter: number;
  diff: string;
}

export interface Unbuilt extends Incident {
  reason: string;
  /** The tests that could not run; `null` if none could. */
  tests: readonly string[] | null;
}

export interface AuditResult extends Coverage {
  format: typeof FORMAT;
  repository: string;
  /** `pawl guard` tests the work tree or the index, and its `tip` is the hash of that tree. */
  scope: 'commits' | 'work-tree' | 'staged';
  baseline: string;
  tip: string;
  /** How many commits were walked, including the baseline. */
  commits: number;
  /** False until every commit is in the trace. Such an audit is never clean. */
  finished: boolean;
  findings: AuditFinding[];
  unbuilt: Unbuilt[];
  weakened: Weakened[];
  renamed: { from: string; to: string; commit: string }[];
  flaky: string[];
  /** How many files of the work tree have changes that no commit holds. */
  uncommitted: number;
  /** The settings and accept files that were read. `changed` is set if what was tested edits the file. */
  settingsFiles: { path: string; changed: boolean }[];
  trailers: Trailer[];
  failOn: readonly IncidentKind[];
  metrics: {
    /** The open findings and outages. */
    open: number;
    /** The open incidents whose kind is in `failOn`. Weakened tests can be among them. */
    blocking: number;
    findings: Record<FindingKind, number>;
    testedCommits: number;
    hiddenCommits: number;
    obligations: number;
    regressionRate: number | null;
    regressionEvents: number;
    testRuns: number;
    cachedRuns: number;
  };
}

export type AnyIncident = AuditFinding | (Unbuilt & { kind: 'unbuilt' }) | (Weakened & { kind: 'weakened' });

export function isOpen({ fixedBy, accepted, preexisting }: Incident): boolean {
  return fixedBy === null && !accepted && !preexisting;
}

export { incidentsOf };

/** Its kind with its test, or with the reason why tests could not run. */
export function labelOf(incident: AnyIncident): string {
  return `${incident.kind}: ${incident.kind === 'unbuilt' ? incident.reason : incident.test}`;
}

export function blockingOf(result: Pick<AuditResult, 'findings' | 'unbuilt' | 'weakened' | 'failOn'>): AnyIncident[] {
  return incidentsOf(result).filter((incident) => isOpen(incident) && result.failOn.includes(incident.kind));
}

export function auditResult(record: TrialRecord): AuditResult {
  const { repository, commits, hidden } = historyOf(record);
  const job = jobOf(record, 'audit');
  const tracker = foldCommits(record);
  const audited = record.notesOf('audited');
  const events = new Map(audited.map((event) => [event.commit, event]));
  const renamed = audited.flatMap(({ commit, renamed }) => renamed.map(([id, to]) => ({ id, to, commit })));
  const nameAt = (id: string, at: number): string =>
    renamed.findLast((rename) => rename.id === id && rename.commit <= at)?.to ?? id;

  const lastTests = tracker.lastReport?.tests ?? new Map<string, Verdict>();
  const known = new Set([
    ...lastTests.keys(),
    ...tracker.findings.map(({ test }) => test),
    ...renamed.map(({ to }) => to),
  ]);
  const trailers = readTrailers(job, (name) => known.has(name));
  const acceptances = [...job.accepted, ...trailers.flatMap(acceptanceOf)];

  const incident = (
    { brokeAt, fixedAt }: Pick<Finding, 'brokeAt' | 'fixedAt'>,
    kind: IncidentKind,
    test?: string,
  ): Incident => {
    const { hash, author, date, subject, parents } = commits[brokeAt]!;
    const repair = fixedAt === null ? null : commits[fixedAt]!;
    const accepted = acceptances.some((entry) => covers(entry, { kind, test, commit: hash }));
    const repairMs = repair && Math.max(0, Date.parse(repair.date) - Date.parse(date));
    return {
      commit: hash,
      author,
      date,
      subject,
      fixedBy: repair?.hash ?? null,
      repairMs,
      accepted,
      preexisting: parents.length === 0,
      log: events.get(brokeAt)!.log || null,
    };
  };
  const findings = tracker.findings.map((finding): AuditFinding => {
    const { kind, test: id, brokeAt, testsFrom } = finding;
    const test = nameAt(id, brokeAt);
    const upToFinding = audited.filter(({ commit }) => commit <= brokeAt);
    const failure = upToFinding
      .flatMap(({ failures }) => failures)
      .findLast((text) => text.test === id && text.testsFrom === (testsFrom ?? brokeAt));
    const log = upToFinding.flatMap(({ earlier }) => earlier).findLast((run) => run.testsFrom === testsFrom)?.log;
    const from = testsFrom === undefined ? null : commits[testsFrom]!.hash;
    return {
      test,
      kind,
      ...incident(finding, kind, test),
      ...(log && { log }),
      failure: failure?.text ?? null,
      testsFrom: from,
      diff: failure?.diff ?? null,
    };
  });
  const unbuilt = tracker.outages.map((outage) => ({
    ...incident(outage, 'unbuilt'),
    reason: outage.reason,
    tests: outage.tests,
  }));
  const weakened = audited.flatMap(({ commit: brokeAt, weakened = [] }) =>
    weakened.map(({ test: id, before, after, diff }): Weakened => {
      const repair = audited.find(({ commit, restored }) => commit > brokeAt && restored?.includes(id));
      const test = nameAt(id, brokeAt);
      const own = incident({ brokeAt, fixedAt: repair?.commit ?? null }, 'weakened', test);
      return { test, ...own, assertionsBefore: before, assertionsAfter: after, diff };
    }),
  );
  const { failOn = USUALLY_BLOCKING, scope = 'commits', uncommitted = 0 } = job;
  const { ledger } = record.line;
  const cachedRuns = record.notesOf('probed').filter(({ cached }) => cached).length;
  return {
    format: FORMAT,
    repository,
    scope,
    baseline: commits[0]!.hash,
    tip: commits.at(-1)!.hash,
    commits: commits.length,
    finished: record.standing.stop === 'finished',
    findings,
    unbuilt,
    weakened,
    renamed: renamed
      .map(({ id, to, commit }) => ({ from: nameAt(id, commit - 1), to, commit: commits[commit]!.hash }))
      .filter(({ from, to }) => from !== to),
    flaky: [...new Set(record.checkpoints.flatMap(({ units }) => units[0]!.recheck?.flaky ?? []))].map((id) =>
      nameAt(id, Infinity),
    ),
    ...coverageOf(record, lastTests),
    settingsFiles: job.settingsFiles ?? [],
    uncommitted,
    trailers,
    failOn,
    metrics: {
      open: [...findings, ...unbuilt].filter(isOpen).length,
      blocking: blockingOf({ findings, unbuilt, weakened, failOn }).length,
      findings: Object.fromEntries(
        FINDING_KINDS.map((kind) => [kind, findings.filter((finding) => finding.kind === kind).length]),
      ) as Record<FindingKind, number>,
      testedCommits: audited.length,
      hiddenCommits: hidden,
      obligations: tracker.obligations,
      regressionRate: ledger.regressionRate,
      regressionEvents: new Set(ledger.regressions.map(({ brokeAt }) => brokeAt)).size,
      testRuns: record.notesOf('probed').length - cachedRuns,
      cachedRuns,
    },
  };
}
