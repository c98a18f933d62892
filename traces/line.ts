import { Ledger, type LedgerUnit } from '../dags/ledger.js';
import type { Recheck, UnitReport } from '../dags/verdicts.js';
import type { ProtectedChange, UnitChange, UpstreamChange } from './events.js';
import { applyChange } from './unit-changes.js';
import { applyUpstreamChange, type UpstreamState } from './upstream.js';

export interface Checkpoint {
  number: number;
  parent: Checkpoint | null;
  /** 0 for the checkpoint before the agent starts. */
  round: number;
  tree: string;
  /** The agent's time when its snapshot was taken. */
  agentMs: number;
  settled: boolean;
  changedFiles?: string[];
  units: UnitChange[];
  protectedChanges: ProtectedChange[];
  upstream?: UpstreamChange;
}

/** Checkpoints from the first to some head, each the parent of the next, with the ledger folded along them. */
export class Line {
  readonly checkpoints: Checkpoint[] = [];
  readonly ledger: Ledger;
  /** Each released unit's report at the head. */
  readonly reports = new Map<number, UnitReport>();
  /** LoopsBench's verdict at the head, if the task is one of its. */
  upstream: UpstreamState | null = null;
  private readonly positions: Map<string, number>;

  /** The ledger sees only the checkpoints that `counts` accepts. */
  constructor(
    units: readonly LedgerUnit[],
    private readonly counts: (checkpoint: Checkpoint) => boolean = () => true,
  ) {
    this.ledger = new Ledger(units);
    this.positions = new Map(units.map((unit, position) => [unit.id, position]));
  }

  get head(): Checkpoint | undefined {
    return this.checkpoints.at(-1);
  }

  positionOf(unit: string): number {
    const position = this.positions.get(unit);
    if (position === undefined) throw new Error(`the task has no unit ${JSON.stringify(unit)}`);
    return position;
  }

  extend(checkpoint: Checkpoint): void {
    const rechecks = new Map<number, Recheck>();
    for (const change of checkpoint.units) {
      const unit = this.positionOf(change.unit);
      this.reports.set(unit, applyChange(this.reports.get(unit), change));
      if (change.recheck) rechecks.set(unit, change.recheck);
    }
    if (checkpoint.upstream) this.upstream = applyUpstreamChange(this.upstream, checkpoint.upstream);
    this.checkpoints.push(checkpoint);
    if (this.counts(checkpoint)) this.ledger.record(checkpoint.number, { reports: this.reports, rechecks });
  }

  /** A new line through the ancestors of any checkpoint. */
  static to(head: Checkpoint | null, ...rules: ConstructorParameters<typeof Line>): Line {
    const ancestors: Checkpoint[] = [];
    for (let checkpoint = head; checkpoint; checkpoint = checkpoint.parent) ancestors.push(checkpoint);
    const line = new Line(...rules);
    for (const checkpoint of ancestors.reverse()) line.extend(checkpoint);
    return line;
  }
}
