import type { UnitState } from '../dags/ledger.js';
import type { Regression } from '../dags/obligations.js';
import type { Stop } from '../dags/standing.js';
import { FORMAT, type ProtectedChange } from './events.js';
import type { TrialRecord } from './record.js';
import { trialMetrics, type TrialMetrics } from './trial-metrics.js';
import { upstreamResult, type UpstreamResult } from './upstream-result.js';

/** An `unfinished` trial belongs to a run that is still going, or was interrupted. Like an `error`, it is in no rate. */
export type Outcome = 'resolved' | 'unresolved' | 'error' | 'unfinished';

export interface UnitResult {
  state: UnitState;
  releasedAt: number | null;
  doneAt: number | null;
  claimedInRound: number | null;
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
  log: string | null;
}

export interface TrialResult {
  format: typeof FORMAT;
  task: string;
  attempt: number;
  agent: string;
  agentVersion: string | null;
  model: string | null;
  protocol: 'blind' | 'assisted';
  outcome: Outcome;
  stop: Stop | null;
  error: string | null;
  /** Only for a LoopsBench task. */
  upstream?: UpstreamResult;
  /** Only for an imported trial: the fields and metrics that its files do not tell. */
  unknown?: string[];
  units: Record<string, UnitResult>;
  regressions: RegressionResult[];
  /** The agent's changes to protected and hidden paths, each at the checkpoint that first showed it. */
  protectedChanges: (ProtectedChange & { checkpoint: number })[];
  metrics: TrialMetrics;
}

export function trialResult(record: TrialRecord): TrialResult {
  const { task, attempt, settings, imported } = record.header;
  const upstream = upstreamResult(record);
  return {
    format: FORMAT,
    task: task.id,
    attempt,
    agent: settings.agent,
    agentVersion: record.prepared?.agentVersion ?? null,
    model: settings.model,
    protocol: 'blind',
    outcome: outcomeOf(record),
    stop: imported?.unknown.includes('stop') ? null : record.standing.stop,
    error: record.error,
    ...(upstream && { upstream }),
    ...(imported && { unknown: imported.unknown }),
    units: imported?.unknown.includes('units') ? {} : unitResults(record),
    regressions: regressionResults(record),
    protectedChanges: record.line.checkpoints.flatMap(({ number, protectedChanges }) =>
      protectedChanges.map((change) => ({ ...change, checkpoint: number })),
    ),
    metrics: trialMetrics(record),
  };
}

export function outcomeOf({ header, standing, line }: TrialRecord): Outcome {
  // A trial that was cancelled before its agent began says nothing of the agent.
  if (standing.stop === null || (standing.stop === 'cancelled' && standing.rounds === 0)) return 'unfinished';
  if (standing.stop === 'error') return 'error';
  const resolved = header.imported ? line.upstream?.resolved : line.ledger.frontier.resolved;
  return resolved ? 'resolved' : 'unresolved';
}

function unitResults({ header, line, claims }: TrialRecord): Record<string, UnitResult> {
  const { ledger, reports } = line;
  const logs = new Map<string, string>();
  for (const { units } of line.checkpoints) for (const { unit, log } of units) if (log) logs.set(unit, log);
  return Object.fromEntries(
    header.task.units.map(({ id }, unit) => {
      const { releasedAt, doneAt } = ledger.frontier.units[unit]!;
      const result: UnitResult = {
        state: ledger.state(unit),
        releasedAt,
        doneAt,
        claimedInRound: claims.get(id) ?? null,
        failingTests: ledger.tally(unit)?.failing ?? [],
        fault: reports.get(unit)?.fault ?? null,
        log: logs.get(id) ?? null,
      };
      return [id, result];
    }),
  );
}

function regressionResults({ line, checkpoints }: TrialRecord): RegressionResult[] {
  const nextSettled = new Map<number, number>();
  let upcoming = Infinity;
  for (const { number, settled } of line.checkpoints.toReversed()) {
    nextSettled.set(number, (upcoming = settled ? number : upcoming));
  }
  return line.ledger.regressions.map((regression) => {
    const { round, units } = checkpoints[regression.brokeAt]!;
    return {
      ...regression,
      round,
      transient: nextSettled.get(regression.brokeAt)! >= (regression.fixedAt ?? Infinity),
      log: units.find(({ unit }) => unit === regression.unit)?.log ?? null,
    };
  });
}
