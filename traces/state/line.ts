import { Graph, needsByPosition, positionsOf } from '../../dags/graph.js';
import { Ledger, type LedgerUnit } from '../../dags/ledger.js';
import type { Recheck, UnitReport } from '../../dags/verdicts.js';
import type { ProtectedChange, UnitChange, UpstreamChange } from '../events.js';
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
  retired?: string[];
  protectedChanges: ProtectedChange[];
  upstream?: UpstreamChange;
}

/** Checkpoints from the first to some head, each the parent of the next, with the ledger folded along them. */
export class Lineage {
  /** LoopsBench's verdict at the head, if the task is one of its. */
  upstream: UpstreamState | null = null;
  /** The units that changed at checkpoints which the ledger has not seen. */
  private unseen: number[] = [];
  private unseenRetired: number[] = [];

  private constructor(
    private readonly positions: ReadonlyMap<string, number>,
    readonly ledger: Ledger,
    readonly checkpoints: Checkpoint[] = [],
    /** Each released unit's report at the head. */
    readonly reports = new Map<number, UnitReport>(),
  ) {}

  static empty(units: readonly LedgerUnit[]): Lineage {
    const positions = positionsOf(units);
    if (positions.size < units.length) throw new Error('the task lists a unit twice');
    for (const { needs } of units) for (const need of needs) positionIn(positions, need);
    return new Lineage(positions, Ledger.empty(units, new Graph(needsByPosition(units, positions))));
  }

  get head(): Checkpoint | undefined {
    return this.checkpoints.at(-1);
  }

  positionOf(unit: string): number {
    return positionIn(this.positions, unit);
  }

  isRetired(unit: string): boolean {
    return this.ledger.frontier.units[this.positionOf(unit)]?.retired ?? false;
  }

  /** Returns the tested units whose standing may have changed. The ledger sees the checkpoint only if it `counts`. */
  extend(checkpoint: Checkpoint, counts = true): number[] {
    const rechecks = new Map<number, Recheck>();
    for (const change of checkpoint.units) {
      const unit = this.positionOf(change.unit);
      this.reports.set(unit, applyChange(this.reports.get(unit), change));
      this.unseen.push(unit);
      if (change.recheck) rechecks.set(unit, change.recheck);
    }
    if (checkpoint.upstream) this.upstream = applyUpstreamChange(this.upstream, checkpoint.upstream);
    for (const unit of checkpoint.retired ?? []) this.unseenRetired.push(this.positionOf(unit));
    this.checkpoints.push(checkpoint);
    if (!counts) return [];
    const [changed, retired] = [this.unseen.splice(0), this.unseenRetired.splice(0)];
    return this.ledger.record(checkpoint.number, { reports: this.reports, rechecks, changed, retired });
  }

  /** A new lineage of the same task, through the ancestors of any checkpoint. */
  to(head: Checkpoint | null, counts: (checkpoint: Checkpoint) => boolean = () => true): Lineage {
    const ancestors: Checkpoint[] = [];
    for (let checkpoint = head; checkpoint; checkpoint = checkpoint.parent) ancestors.push(checkpoint);
    const line = new Lineage(this.positions, Ledger.empty(this.ledger.units, this.ledger.frontier.graph));
    for (const checkpoint of ancestors.reverse()) line.extend(checkpoint, counts(checkpoint));
    return line;
  }

  /** A copy that can be extended without changing this one. */
  copy(): Lineage {
    const copy = new Lineage(this.positions, this.ledger.copy(), [...this.checkpoints], new Map(this.reports));
    copy.upstream = structuredClone(this.upstream);
    copy.unseen = [...this.unseen];
    copy.unseenRetired = [...this.unseenRetired];
    return copy;
  }
}

/** Makes a function that gives the log which a checkpoint kept for a unit. */
export function logFinder(checkpoints: readonly Checkpoint[]): (checkpoint: number, unit: string) => string | null {
  const logs: Map<string, string | undefined>[] = [];
  return (at, unit) =>
    (logs[at] ??= new Map(checkpoints[at]!.units.map(({ unit, log }) => [unit, log]))).get(unit) ?? null;
}

function positionIn(positions: ReadonlyMap<string, number>, unit: string): number {
  const position = positions.get(unit);
  if (position === undefined) throw new Error(`the task has no unit ${JSON.stringify(unit)}`);
  return position;
}
