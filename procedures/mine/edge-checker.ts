import { passesAll, type Results } from '../task-making/passed-tests.js';
import type { Edge, Edges } from './edges.js';
import { type RunTests, type TestFiles } from './code.js';
import type { UnitPatches } from './unit-patches.js';
import type { Candidate } from './survey.js';

/** Checks the edges by running each unit's tests with only some units' patches applied. */
export class EdgeChecker {
  constructor(
    private readonly runTests: RunTests,
    private readonly patches: UnitPatches,
    private readonly edges: Edges,
    private readonly candidates: readonly Candidate[],
  ) {}

  /** Adds the edges without which a unit's tests fail. Earlier units must be checked first. `symbols` may say why. */
  async addMissingEdges(unit: number, symbols: readonly Edge[]): Promise<void> {
    // Each search finds the latest unit that is still lacking, so a unit costs a few runs for each edge.
    for (let enough = unit; enough > 0 && !(await this.passesWithFirst(0, unit));) {
      if (!(await this.passesWithFirst(enough, unit))) return;
      for (let tooFew = 0; enough - tooFew > 1;) {
        const middle = (tooFew + enough) >> 1;
        if (await this.passesWithFirst(middle, unit)) enough = middle;
        else tooFew = middle;
      }
      const from = --enough;
      const reasons = symbols.filter((edge) => edge.from === from && edge.to === unit);
      for (const edge of reasons) this.edges.add(edge);
      if (reasons.length === 0)
        this.edges.add({ from, to: unit, evidence: { kind: 'execution', reason: 'its tests fail without it' } });
    }
  }

  /** The test files with which a unit passes on its ancestors' work and its own, but not without its own. */
  async soundVersion(unit: number): Promise<TestFiles | null> {
    const { tests, versions } = this.candidates[unit]!;
    for (const version of versions) {
      if (!(await this.passesWith([], unit, version))) continue;
      const withoutUnit = await Promise.all([this.run([], version), this.run(this.edges.needsOf(unit), version)]);
      // A gap that some other test causes is no proof that these need the unit.
      if (withoutUnit.every((results) => tests.some((name) => results.tests.get(name) !== 'passed'))) return version;
    }
    return null;
  }

  private async passesWithFirst(count: number, unit: number): Promise<boolean> {
    const others = [...this.candidates.keys()].slice(0, count);
    for (const version of this.candidates[unit]!.versions)
      if (await this.passesWith(others, unit, version)) return true;
    return false;
  }

  /** The tests must also pass with every unit's patch applied. */
  private async passesWith(others: number[], unit: number, version: TestFiles): Promise<boolean> {
    const { tests } = this.candidates[unit]!;
    if (!passesAll(await this.run([unit, ...others], version), tests)) return false;
    return passesAll(await this.run(this.candidates.keys(), version), tests);
  }

  private run(units: Iterable<number>, version: TestFiles): Promise<Results> {
    return this.runTests(this.patches.codeWith(this.edges.withAncestors(units)), version);
  }
}
