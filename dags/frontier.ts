import TinyQueue from 'tinyqueue';
import type { Graph, Group } from './graph.js';

export interface UnitStatus {
  tested: boolean;
  passing: boolean;
  releasedAt: number | null;
  /** The first checkpoint at which it passed. From then on it is an obligation. */
  doneAt: number | null;
  /** It is tested no more, and holds back no other unit. */
  retired?: true;
}

/** Which units are released and which pass. The ledger, the tester's cascade and the trial workflow all walk it. */
export class Frontier {
  constructor(
    readonly graph: Graph,
    readonly units: readonly UnitStatus[],
  ) {}

  static sealed(graph: Graph, tested: readonly boolean[]): Frontier {
    const units = tested.map((tested) => ({ tested, passing: false, releasedAt: null, doneAt: null }));
    return new Frontier(graph, units);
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
      for (const group of layer) this.release(group, checkpoint, due);
      if (due.length > 0) yield due;
      for (const group of layer) this.markUntested(group, checkpoint);
    }
  }

  mark(unit: number, passing: boolean, checkpoint: number): void {
    const status = this.units[unit]!;
    status.passing = passing;
    if (passing) status.doneAt ??= checkpoint;
  }

  /** A retired unit keeps its last verdict. */
  retire(unit: number): void {
    this.units[unit]!.retired = true;
  }

  /** Sweeps a checkpoint whose verdicts are already known. */
  advance(checkpoint: number, passes: (unit: number) => boolean): void {
    for (const due of this.sweep(checkpoint)) for (const unit of due) this.mark(unit, passes(unit), checkpoint);
  }

  /**
   * The same as `advance`, in the same order, when only these units' verdicts can differ from the last checkpoint's.
   * It visits them, and goes on only from those that start or stop passing.
   */
  advanceFrom(changed: Iterable<number>, checkpoint: number, passes: (unit: number) => boolean): void {
    const { graph, units } = this;
    const queue = new TinyQueue(Array.from(changed, (unit) => graph.rankOf[unit]!));
    for (let rank = queue.pop(); rank !== undefined; rank = queue.pop()) {
      // A group may be queued several times, and is visited once.
      if (queue.peek() === rank) continue;
      const group = graph.groups[rank]!;
      const passed = group.units.map((unit) => units[unit]!.passing);
      for (const unit of this.release(group, checkpoint, [])) this.mark(unit, passes(unit), checkpoint);
      this.markUntested(group, checkpoint);
      group.units.forEach((unit, index) => {
        if (units[unit]!.passing !== passed[index]) for (const next of graph.neededBy(unit)) queue.push(next);
      });
    }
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
    const { layers } = this.graph;
    const blocked = layers.findIndex((layer) => layer.some(({ units }) => !this.testedOnesPass(units)));
    return blocked < 0 ? 1 : blocked === 0 ? 0 : (blocked - 1) / (layers.length - 1);
  }

  private testedUnits(wanted: (unit: UnitStatus) => boolean): number[] {
    const found: number[] = [];
    this.units.forEach((status, unit) => status.tested && wanted(status) && found.push(unit));
    return found;
  }

  private allPass(units: readonly number[]): boolean {
    return units.every((unit) => this.units[unit]!.passing || this.units[unit]!.retired);
  }

  private testedOnesPass(units: readonly number[]): boolean {
    return units.every((unit) => !this.units[unit]!.tested || this.units[unit]!.passing);
  }

  /** Releases a group if its prerequisites pass, and adds its released, tested units to those that are due. */
  private release({ units, needs }: Group, checkpoint: number, due: number[]): number[] {
    if (this.units[units[0]!]!.releasedAt === null && !this.allPass(needs)) return due;
    for (const unit of units) {
      const status = this.units[unit]!;
      if (status.retired) continue;
      status.releasedAt ??= checkpoint;
      if (status.tested) due.push(unit);
    }
    return due;
  }

  /** An untested unit passes whenever its prerequisites do. In a cycle those are all the cycle's. */
  private markUntested({ units, needs }: Group, checkpoint: number): void {
    if (units.every((unit) => this.units[unit]!.tested)) return;
    const passing = this.allPass(needs) && this.testedOnesPass(units);
    for (const unit of units) if (!this.units[unit]!.tested) this.mark(unit, passing, checkpoint);
  }
}
