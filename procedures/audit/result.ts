import { FindingTracker } from './finding-tracker.js';
import { FINDING_KINDS, type Finding, type FindingKind, type Outage } from './findings.js';
import type { UnitReport } from '../../dags/verdicts.js';
import { FORMAT, type EventOf } from '../../traces/events.js';
import { historyOf, jobOf, type Acceptance } from '../history/events.js';
import type { TrialRecord } from '../../traces/record.js';
import { applyChange } from '../../traces/state/unit-changes.js';

/** What a finding and an outage share. Commits are full hashes. */
export interface Incident {
  commit: string;
  author: string;
  date: string;
  subject: string;
  fixedBy: string | null;
  /** From its commit's date to its repair's. */
  repairMs: number | null;
  accepted: boolean;
  /** From the audit's folder. */
  log: string | null;
}

export interface AuditFinding extends Incident {
  test: string;
  kind: FindingKind;
  failure: string | null;
  /** For `rewritten`: the commit whose version of the test fails. */
  testsFrom: string | null;
}

export interface Unbuilt extends Incident {
  reason: string;
  /** The tests that could not run; `null` if none could. */
  tests: readonly string[] | null;
}

export interface AuditResult {
  format: typeof FORMAT;
  repository: string;
  baseline: string;
  tip: string;
  /** Those that were walked, the baseline among them. */
  commits: number;
  /** False until every commit is in the trace. Such an audit is never clean. */
  finished: boolean;
  findings: AuditFinding[];
  unbuilt: Unbuilt[];
  renamed: { from: string; to: string; commit: string }[];
  flaky: string[];
  metrics: {
    open: number;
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

export function isOpen({ fixedBy, accepted }: Incident): boolean {
  return fixedBy === null && !accepted;
}

/** The nearest tested commit behind each of a commit's parents. */
export function testedParents(
  commits: readonly { parents: number[] }[],
  commit: number,
  isTested: (commit: number) => boolean,
): number[] {
  return commits[commit]!.parents.flatMap((parent) => {
    let at: number | undefined = parent;
    while (at !== undefined && !isTested(at)) at = commits[at]!.parents[0];
    return at ?? [];
  });
}

export function auditResult(record: TrialRecord): AuditResult {
  const { repository, commits, hidden } = historyOf(record);
  const job = jobOf(record, 'audit');
  const tracker = foldCommits(record);
  const events = new Map(record.notesOf('audited').map((event) => [event.commit, event]));
  const renamed = record
    .notesOf('audited')
    .flatMap(({ commit, renamed }) => renamed.map(([id, to]) => ({ id, to, commit })));
  const nameAt = (id: string, at: number): string =>
    renamed.findLast((rename) => rename.id === id && rename.commit <= at)?.to ?? id;

  const incident = ({ brokeAt, fixedAt }: Finding | Outage, kind: Acceptance['kind'], test?: string): Incident => {
    const { hash, author, date, subject } = commits[brokeAt]!;
    const repair = fixedAt === null ? null : commits[fixedAt]!;
    const covers = (entry: Acceptance): boolean =>
      (entry.kind ?? kind) === kind && (entry.test ?? test) === test && hash.startsWith(entry.commit ?? '');
    const accepted = job.accepted.some(covers);
    const repairMs = repair && Math.max(0, Date.parse(repair.date) - Date.parse(date));
    return {
      commit: hash,
      author,
      date,
      subject,
      fixedBy: repair?.hash ?? null,
      repairMs,
      accepted,
      log: events.get(brokeAt)!.log,
    };
  };
  const findings = tracker.findings.map((finding): AuditFinding => {
    const { kind, test: id, brokeAt, testsFrom } = finding;
    const test = nameAt(id, brokeAt);
    const upToFinding = record.notesOf('audited').filter(({ commit }) => commit <= brokeAt);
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
    };
  });
  const unbuilt = tracker.outages.map((outage) => ({
    ...incident(outage, 'unbuilt'),
    reason: outage.reason,
    tests: outage.tests,
  }));
  const { ledger } = record.line;
  const cachedRuns = record.notesOf('probed').filter(({ cached }) => cached).length;
  return {
    format: FORMAT,
    repository,
    baseline: commits[0]!.hash,
    tip: commits.at(-1)!.hash,
    commits: commits.length,
    finished: record.standing.stop === 'finished',
    findings,
    unbuilt,
    renamed: renamed
      .map(({ id, to, commit }) => ({ from: nameAt(id, commit - 1), to, commit: commits[commit]!.hash }))
      .filter(({ from, to }) => from !== to),
    flaky: [...new Set(record.checkpoints.flatMap(({ units }) => units[0]!.recheck?.flaky ?? []))].map((id) =>
      nameAt(id, Infinity),
    ),
    metrics: {
      open: [...findings, ...unbuilt].filter(isOpen).length,
      findings: Object.fromEntries(
        FINDING_KINDS.map((kind) => [kind, findings.filter((finding) => finding.kind === kind).length]),
      ) as Record<FindingKind, number>,
      testedCommits: record.notesOf('audited').length,
      hiddenCommits: hidden,
      obligations: tracker.obligations,
      regressionRate: ledger.regressionRate,
      regressionEvents: new Set(ledger.regressions.map(({ brokeAt }) => brokeAt)).size,
      testRuns: record.notesOf('probed').length - cachedRuns,
      cachedRuns,
    },
  };
}

function foldCommits(record: TrialRecord): FindingTracker {
  const { checkpoints } = record;
  const audited = record.notesOf('audited');
  const tested = new Set(audited.map(({ commit }) => commit));
  const parentsOf = ({ commit }: EventOf<'audited'>): number[] =>
    testedParents(historyOf(record).commits, commit, (other) => tested.has(other));
  const lastChild = new Map(
    audited.flatMap((event) => parentsOf(event).map((parent) => [parent, event.commit] as const)),
  );
  const reports: UnitReport[] = [];
  const tracker = new FindingTracker();
  for (const event of audited) {
    const checkpoint = event.checkpoint === null ? null : checkpoints[event.checkpoint]!;
    const change = checkpoint?.units[0];
    if (change) reports.push(applyChange(checkpoint.parent ? reports[checkpoint.parent.number] : undefined, change));
    const parents = parentsOf(event);
    tracker.add({ ...event, parents, report: change ? reports.at(-1)! : null, flaky: change?.recheck?.flaky ?? [] });
    for (const parent of parents) if (lastChild.get(parent) === event.commit) tracker.forget(parent);
  }
  return tracker;
}
