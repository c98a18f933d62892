import type { Spending } from '../../dags/spending.js';
import type { Stop } from '../../dags/steps.js';
import { FORMAT } from '../../traces/events.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { outcomeOf, type Outcome } from '../../traces/results/trial-result.js';
import { driverOf } from '../folders/driver-lock.js';
import { isRunning } from '../folders/liveness.js';
import { hasRunFile } from '../folders/run-file.js';
import { isRegrade } from '../regrade/regrade-file.js';
import { resumeLine } from '../paths.js';

interface TrialStatus {
  task: string;
  attempt: number;
  outcome: Outcome;
  stop: Stop | null;
  error: string | null;
  round: number;
  checkpoints: number;
  frontier: string[];
  obligations: number;
  obligationsHeld: number;
  regressions: number;
  spent: Spending;
  lastEventAt: string;
}

export interface RunStatus {
  format: typeof FORMAT;
  run: string;
  state: 'running' | 'interrupted' | 'finished';
  /** The command that carries the run on, if it has stopped and one can. */
  resume: string | null;
  /** The command that made it, such as `mine`; `null` for a run of agents' trials. */
  procedure: string | null;
  /** The last line of progress that a running procedure showed. */
  progress: string | null;
  trials: TrialStatus[];
}

export interface TrialRow {
  status: TrialStatus;
  cells: string[];
}

/** Reads a run's traces again and again, each time only what is new. */
export class StatusReader {
  private readonly lastEventAt = new Map<string, string>();
  /** A scored trial never changes, so its fold is let go. */
  private readonly scored = new Map<string, TrialRow>();
  private procedure: string | null = null;

  constructor(
    private readonly run: RunFolder,
    private readonly cellsOf: (record: TrialRecord) => string[],
  ) {
    run.listener = (trial, { at }) => this.lastEventAt.set(trial, at);
  }

  async read(): Promise<{ status: RunStatus; rows: TrialRow[] }> {
    const { run } = this;
    // Asked first, or a run that finishes while its traces are read would seem interrupted.
    const running = await isRunning(run);
    const rows: TrialRow[] = [];
    for (const trial of run.trials()) rows.push(this.scored.get(trial) ?? (await this.readTrial(trial)));
    const trials = rows.map((row) => row.status);
    const any = (outcome: Outcome): boolean => trials.some((trial) => trial.outcome === outcome);
    const state = running ? 'running' : any('unfinished') ? 'interrupted' : 'finished';
    const canGoOn = any('unfinished') || (!isRegrade(run) && trials.some(({ stop }) => stop === 'error'));
    const resumable = !running && canGoOn && hasRunFile(run);
    const resume = resumable ? resumeLine(run.path) : null;
    const progress = driverOf(run.path)?.progress ?? null;
    return {
      status: { format: FORMAT, run: run.path, state, resume, procedure: this.procedure, progress, trials },
      rows,
    };
  }

  private async readTrial(trial: string): Promise<TrialRow> {
    const record = await this.run.trace(trial).read();
    this.procedure ??= record.procedure?.name ?? null;
    const row = { status: trialStatus(record, this.lastEventAt.get(trial)!), cells: this.cellsOf(record) };
    if (['resolved', 'unresolved'].includes(row.status.outcome)) {
      this.scored.set(trial, row);
      this.run.release(trial);
    }
    return row;
  }
}

function trialStatus(record: TrialRecord, lastEventAt: string): TrialStatus {
  const { header, standing, error } = record;
  const { frontier, obligations, regressions } = record.line.ledger;
  return {
    task: header.task.id,
    attempt: header.attempt,
    outcome: outcomeOf(record),
    stop: standing.stop,
    error,
    round: standing.rounds,
    checkpoints: standing.checkpoints,
    frontier: frontier.ready().map((unit) => header.task.units[unit]!.id),
    obligations,
    obligationsHeld: obligations - record.openRegressions().length,
    regressions: regressions.length,
    spent: { ...standing.spent },
    lastEventAt,
  };
}
