import type { Edges } from './edges.js';
import { passesAll, type Lab, type Results, type TestFiles } from './history.js';
import type { Patchwork } from './patchwork.js';
import type { Turn } from './turns.js';

export interface Trial {
  lab: Lab;
  patchwork: Patchwork;
  edges: Edges;
  units: number;
}

/**
 * Adds the edges without which a unit's tests fail, and returns the test files with which it is sound: it passes on its
 * ancestors' work and its own, and on all work, but not without its own. `null` if there are none.
 */
export async function settle(trial: Trial, unit: number, { tests, versions }: Turn): Promise<TestFiles | null> {
  const { lab, patchwork, edges, units } = trial;
  const run = (applied: Iterable<number>, version: TestFiles): Promise<Results> =>
    lab(patchwork.codeWith(edges.closure(applied)), version);
  const passes = async (applied: Iterable<number>, version: TestFiles): Promise<boolean> =>
    passesAll(await run(applied, version), tests);
  const passesWithFirst = async (count: number): Promise<boolean> => {
    for (const version of versions) {
      if ((await passes([unit, ...upTo(count)], version)) && (await passes(upTo(units), version))) return true;
    }
    return false;
  };

  // Each search finds the latest unit that is still lacking, so a unit costs a few runs for each edge.
  for (let enough = unit; !(await passesWithFirst(0));) {
    if (enough === 0 || !(await passesWithFirst(enough))) return null;
    for (let tooFew = 0; enough - tooFew > 1;) {
      const middle = (tooFew + enough) >> 1;
      if (await passesWithFirst(middle)) enough = middle;
      else tooFew = middle;
    }
    edges.add({ from: --enough, to: unit, evidence: { kind: 'execution', reason: 'its tests fail without it' } });
  }
  for (const version of versions) {
    if (!(await passes([unit], version)) || !(await passes(upTo(units), version))) continue;
    // A gap that some other test causes is no proof that these need the unit.
    const idle = await Promise.all([run([], version), run(edges.of(unit).keys(), version)]);
    if (idle.every((results) => tests.some((name) => results.tests.get(name) !== 'passed'))) return version;
  }
  return null;
}

function upTo(count: number): number[] {
  return Array.from({ length: count }, (_, unit) => unit);
}
