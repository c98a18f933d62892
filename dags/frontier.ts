import { Graph, type Group, type Needs } from './graph.js';

export interface UnitStatus {
  tested: boolean;
  passing: boolean;
  releasedAt: number | null;
  /** The first checkpoint at which it passed. From then on it is an obligation. */
  doneAt: number | null;
}

/** Which units are released and which pass. The ledger, the tester's cascade and the trial workflow all walk it. */
export class Frontier {
  constructor(
    readonly graph: Graph,
    readonly units: readonly UnitStatus[],
  ) {}

  static sealed(needs: Needs, tested: readonly boolean[]): Frontier {
    const units = tested.map((tested) => ({ tested, passing: false, releasedAt: null, doneAt: null }));
    return new Frontier(new Graph(needs), units);
  }

  copy(): Frontier {
    return new Frontier(
      this.graph,
      this.units.map((unit) => ({ ...unit })),
    );
  }

  /**
   * Walks one checkpoint, and yields the released, tested units of each layer. The caller marks them before it asks
   * for the next layer, which is how one checkpoint releases a whole chain.
   */
  *sweep(checkpoint: number): Generator<number[]> {
    for (const layer of this.graph.layers) {
      const due: number[] = [];
      for (const group of layer) {
        const open = group.needs.every((need) => this.units[need]!.passing);
        for (const unit of group.units) {
          const status = this.units[unit]!;
          if (open) status.releasedAt ??= checkpoint;
          if (status.tested && status.releasedAt !== null) due.push(unit);
        }
      }
      if (due.length > 0) yield due;
      for (const group of layer) this.markUntested(group, checkpoint);
    }
  }

  mark(unit: number, passing: boolean, checkpoint: number): void {
    const status = this.units[unit]!;
    status.passing = passing;
    if (passing) status.doneAt ??= checkpoint;
  }

  /** Sweeps a checkpoint whose verdicts are already known. */
  advance(checkpoint: number, passes: (unit: number) => boolean): void {
    for (const due of this.sweep(checkpoint)) for (const unit of due) this.mark(unit, passes(unit), checkpoint);
  }

  /** Tested units that are released and have never passed. */
  ready(): number[] {
    return this.testedUnits((unit) => unit.releasedAt !== null && unit.doneAt === null);
  }

  held(): number[] {
    return this.testedUnits((unit) => unit.passing);
  }

  regressed(): number[] {
    return this.testedUnits((unit) => unit.doneAt !== null && !unit.passing);
  }

  sealed(): number[] {
    return this.testedUnits((unit) => unit.releasedAt === null);
  }

  get resolved(): boolean {
    return this.units.every((unit) => !unit.tested || unit.passing);
  }

  /** How far up the layers every tested unit passes, from 0 to 1. */
  get depth(): number {
    if (this.resolved) return 1;
    const blocked = this.testedUnits((unit) => !unit.passing).reduce(
      (lowest, unit) => Math.min(lowest, this.graph.layerOf[unit]!),
      Infinity,
    );
    return blocked === 0 ? 0 : (blocked - 1) / (this.graph.layers.length - 1);
  }

  private testedUnits(wanted: (unit: UnitStatus) => boolean): number[] {
    return this.units.flatMap((status, unit) => (status.tested && wanted(status) ? [unit] : []));
  }

  /** An untested unit passes whenever its prerequisites do. In a cycle those are all the cycle's. */
  private markUntested({ units, needs }: Group, checkpoint: number): void {
    const passing =
      needs.every((need) => this.units[need]!.passing) &&
      units.every((unit) => !this.units[unit]!.tested || this.units[unit]!.passing);
    for (const unit of units) if (!this.units[unit]!.tested) this.mark(unit, passing, checkpoint);
  }
}
