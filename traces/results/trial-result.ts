import { isParallelLoop } from '../../dags/loops.js';
import { triesIn } from '../../dags/dispatch.js';
import type { UnitState } from '../../dags/ledger.js';
import type { Regression } from '../../dags/obligations.js';
import type { Stop } from '../../dags/steps.js';
import { brokenAfter, type BrokenTest } from './broken-tests.js';
import { explainer, type Explanation } from './causes.js';
import { nextClaims } from './claim-metrics.js';
import { FORMAT, type ProtectedChange } from '../events.js';
import { logFinder } from '../state/line.js';
import type { TrialRecord } from '../record.js';
import { trialMetrics, type TrialMetrics } from './trial-metrics.js';
import { firstResolved, trialProfile, type TrialProfile } from './trial-profile.js';
import { planVersions, type PlanFault, type PlanVersion } from './work-metrics.js';
import type { AddedResult } from '../extension.js';

/** An `unfinished` trial belongs to a run that is still going, or was interrupted. Like an `error`, it is in no rate. */
export type Outcome = 'resolved' | 'unresolved' | 'error' | 'unfinished';

export interface UnitResult {
  state: UnitState;
  releasedAt: number | null;
  doneAt: number | null;
  /** The checkpoint from which it was no longer tested, if a later unit retired it. */
  retiredAt?: number;
  claimedInRound: number | null;
  /** Why it is not done, and what shows that. */
  cause: Explanation['cause'] | null;
  evidence: Explanation['evidence'] | null;
  /** At the last checkpoint: the tests that do not pass, and what else keeps the unit from passing. */
  failingTests: string[];
  fault: string | null;
  /** Its newest log, from the run folder. */
  log: string | null;
}

export interface RegressionResult extends Regression {
  round: number;
  /** No settled checkpoint saw it, so it may be a half-made edit. */
  transient: boolean;
  /** Those that changed at the checkpoint that broke it. */
  files: string[] | null;
  /** If snapshots were skipped just before it: the first that fails, by its event's `seq`, and the files that changed there. */
  firstBad: { snapshot: number; agentMs: number; files: string[] } | null;
  /** The units that the agent claimed next. */
  workingOn: string[];
  /** In agent time. */
  repairMs: number | null;
  log: string | null;
}

export interface TrialResult extends TrialProfile, AddedResult {
  format: typeof FORMAT;
  task: string;
  attempt: number;
  category: string | null;
  tags: string[];
  agent: string;
  agentVersion: string | null;
  model: string | null;
  outcome: Outcome;
  /** The first round at whose end the agent had resolved it. */
  resolvedInRound: number | null;
  stop: Stop | null;
  error: string | null;
  /** Only for an imported trial: the fields and metrics that its files do not tell. */
  unknown?: string[];
  units: Record<string, UnitResult>;
  regressions: RegressionResult[];
  /** Only for a fork: the tests that its own work broke, even if that was undone. */
  brokenTests?: BrokenTest[];
  /** The agent's changes to protected and hidden paths, each at the checkpoint that first showed it. */
  protectedChanges: (ProtectedChange & { checkpoint: number })[];
  /** Each version of the plan, so that drift shows. */
  plans: PlanVersion[];
  metrics: TrialMetrics & PlanFault;
}

export function trialResult(record: TrialRecord): TrialResult {
  const { task, attempt, settings, imported, fork } = record.header;
  return {
    format: FORMAT,
    task: task.id,
    attempt,
    category: task.category,
    tags: task.tags,
    agent: settings.agent,
    agentVersion: record.prepared?.agentVersion ?? null,
    model: settings.model,
    ...trialProfile(record.header),
    ...(record.format.isJudged && { protocol: 'assisted' }),
    outcome: outcomeOf(record),
    resolvedInRound: resolvedInRound(record),
    stop: imported?.unknown.includes('stop') ? null : record.standing.stop,
    error: record.error,
    ...record.format.result?.(record),
    ...(imported && { unknown: [...imported.unknown, 'resolvedInRound'] }),
    units: imported?.unknown.includes('units') ? {} : unitResults(record),
    regressions: regressionResults(record),
    ...(fork && { brokenTests: brokenAfter(fork.startsAt, record) }),
    protectedChanges: record.line.checkpoints.flatMap(({ number, protectedChanges }) =>
      protectedChanges.map((change) => ({ ...change, checkpoint: number })),
    ),
    plans: imported?.unknown.includes('plan') ? [] : planVersions(record),
    metrics: { ...trialMetrics(record), ...(record.planFault !== null && { planFault: record.planFault }) },
  };
}

export function outcomeOf({ header, standing, line, error }: TrialRecord): Outcome {
  // A trial that was cancelled before its agent began says nothing of the agent.
  if (standing.stop === null || (standing.stop === 'cancelled' && standing.rounds === 0)) return 'unfinished';
  if (standing.stop === 'error' || error) return 'error';
  const resolved = header.imported ? line.upstream?.resolved : line.ledger.frontier.resolved;
  return resolved ? 'resolved' : 'unresolved';
}

function resolvedInRound(record: TrialRecord): number | null {
  const { header, jobs, roundScores } = record;
  if (header.imported) return null;
  if (!isParallelLoop(header.settings.loop)) return firstResolved(roundScores);
  if (outcomeOf(record) !== 'resolved') return null;
  // Rounds are workers' turns here, so their number tells the task's size, and not how soon the agent got it right.
  const units = new Set([...jobs.byRound.values()].map(({ started }) => started.unit));
  return [...units].reduce((most, unit) => Math.max(most, triesIn(jobs.verdictsOf(unit))), 1);
}

function unitResults(record: TrialRecord): Record<string, UnitResult> {
  const { header, line, claims } = record;
  const explain = explainer(record);
  const { ledger, reports } = line;
  const retiredAt = new Map(line.checkpoints.flatMap(({ number, retired = [] }) => retired.map((id) => [id, number])));
  const logs = new Map<string, string>();
  for (const { units } of line.checkpoints) for (const { unit, log } of units) if (log) logs.set(unit, log);
  return Object.fromEntries(
    header.task.units.map(({ id }, unit) => {
      const { releasedAt, doneAt } = ledger.frontier.units[unit]!;
      const result: UnitResult = {
        state: ledger.state(unit),
        releasedAt,
        doneAt,
        ...(retiredAt.has(id) && { retiredAt: retiredAt.get(id) }),
        claimedInRound: claims.get(id)?.round ?? null,
        ...(explain(unit) ?? { cause: null, evidence: null }),
        failingTests: ledger.tally(unit)?.failing ?? [],
        fault: reports.get(unit)?.fault ?? null,
        log: logs.get(id) ?? null,
      };
      return [id, result];
    }),
  );
}

function regressionResults(record: TrialRecord): RegressionResult[] {
  const { line, checkpoints, header } = record;
  const nextSettled = new Map<number, number>();
  let upcoming = Infinity;
  for (const { number, settled } of line.checkpoints.toReversed()) {
    nextSettled.set(number, (upcoming = settled ? number : upcoming));
  }
  const claimedNext = nextClaims(record);
  const logAt = logFinder(checkpoints);
  const firstBad = new Map(
    record.work?.bisected?.flatMap(({ checkpoint, tests, ...found }) =>
      tests.map(({ unit, test }) => [JSON.stringify([checkpoint, unit, test]), found] as const),
    ),
  );
  return line.ledger.regressions.map((regression) => {
    const { round, changedFiles = null, agentMs } = checkpoints[regression.brokeAt]!;
    return {
      ...regression,
      round,
      transient: nextSettled.get(regression.brokeAt)! >= (regression.fixedAt ?? Infinity),
      files: changedFiles,
      firstBad: firstBad.get(JSON.stringify([regression.brokeAt, regression.unit, regression.test])) ?? null,
      // A fork does not know in what order the original's claims came.
      workingOn: regression.brokeAt <= (header.fork?.startsAt ?? -1) ? [] : claimedNext(regression.brokeAt),
      repairMs:
        regression.fixedAt === null || header.imported ? null : checkpoints[regression.fixedAt]!.agentMs - agentMs,
      log: logAt(regression.brokeAt, regression.unit),
    };
  });
}
