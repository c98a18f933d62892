import type { Edges } from './edges.js';
import { passesAll, type Lab, type Results, type TestFiles } from './history.js';
import type { Patchwork } from './patchwork.js';
import type { Turn } from './turns.js';

/** Puts the edges to the test, by running each unit's tests on parts of gold. */
export class Settler {
  constructor(
    private readonly lab: Lab,
    private readonly patchwork: Patchwork,
    private readonly edges: Edges,
    private readonly turns: readonly Turn[],
  ) {}

  /** Adds the edges without which a unit's tests fail. Earlier units must be settled first. */
  async addMissingEdges(unit: number): Promise<void> {
    // Each search finds the latest unit that is still lacking, so a unit costs a few runs for each edge.
    for (let enough = unit; enough > 0 && !(await this.passesWithFirst(0, unit));) {
      if (!(await this.passesWithFirst(enough, unit))) return;
      for (let tooFew = 0; enough - tooFew > 1;) {
        const middle = (tooFew + enough) >> 1;
        if (await this.passesWithFirst(middle, unit)) enough = middle;
        else tooFew = middle;
      }
      const evidence = { kind: 'execution', reason: 'its tests fail without it' } as const;
      this.edges.add({ from: --enough, to: unit, evidence });
    }
  }

  /** The test files with which a unit passes on its ancestors' work and its own, but not without its own. */
  async soundVersion(unit: number): Promise<TestFiles | null> {
    const { tests, versions } = this.turns[unit]!;
    for (const version of versions) {
      if (!(await this.passesWith([], unit, version))) continue;
      const idle = await Promise.all([this.run([], version), this.run(this.edges.needsOf(unit), version)]);
      // A gap that some other test causes is no proof that these need the unit.
      if (idle.every((results) => tests.some((name) => results.tests.get(name) !== 'passed'))) return version;
    }
    return null;
  }

  private async passesWithFirst(count: number, unit: number): Promise<boolean> {
    const others = [...this.turns.keys()].slice(0, count);
    for (const version of this.turns[unit]!.versions) if (await this.passesWith(others, unit, version)) return true;
    return false;
  }

  /** It must pass on full gold too. */
  private async passesWith(others: number[], unit: number, version: TestFiles): Promise<boolean> {
    const { tests } = this.turns[unit]!;
    if (!passesAll(await this.run([unit, ...others], version), tests)) return false;
    return passesAll(await this.run(this.turns.keys(), version), tests);
  }

  private run(units: Iterable<number>, version: TestFiles): Promise<Results> {
    return this.lab(this.patchwork.codeWith(this.edges.withAncestors(units)), version);
  }
}
