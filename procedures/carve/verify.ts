import { Graph, needsByPosition } from '../../dags/graph.js';
import type { CarvedUnit } from './carving.js';

/** Gives the tests that pass with the gold of these units. */
export type TestWith = (units: ReadonlySet<string>) => Promise<ReadonlySet<string>>;

/**
 * The tests that would make the task unsound. A probe leaves out one piece, so it misses a test that needs either of
 * two, or that passes only while some other piece is missing.
 */
export async function unsoundTests(units: readonly CarvedUnit[], testWith: TestWith): Promise<Set<string>> {
  const graph = new Graph(needsByPosition(units));
  const guards = units.flatMap((unit) => unit.guards);
  const unsound = new Set<string>();
  const check = async (built: readonly CarvedUnit[]): Promise<ReadonlySet<string>> => {
    const passed = await testWith(new Set(built.map(({ id }) => id)));
    for (const test of [...guards, ...built.flatMap(({ tests }) => tests)]) if (!passed.has(test)) unsound.add(test);
    return passed;
  };
  const [onBase] = await Promise.all([check([]), check(units)]);
  await Promise.all(
    units.map(async (unit, at) => {
      const ancestors = [...graph.ancestors(at)].map((ancestor) => units[ancestor]!);
      const [onAncestors] = await Promise.all([check(ancestors), check([...ancestors, unit])]);
      if ([onBase, onAncestors].some((passed) => unit.tests.every((test) => passed.has(test))))
        for (const test of unit.tests) unsound.add(test);
    }),
  );
  return unsound;
}
