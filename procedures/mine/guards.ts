import type { SuiteOf } from './code.js';
import type { Survey, Candidate } from './survey.js';

/** Gives each test that passed at every commit to the first unit whose command passes it. That is usually a root. */
export async function assignGuards(
  { passed, flaky }: Survey,
  candidates: readonly Candidate[],
  suiteOf: SuiteOf,
  passedBy: (unit: number) => Promise<Set<string>[]>,
): Promise<string[][]> {
  const taken = new Set([...flaky, ...candidates.flatMap(({ tests }) => tests)]);
  const alwaysPassing = [...passed[0]!].filter((name) => passed.every((names) => names.has(name)));
  const guards: string[][] = [];
  for (const [unit, { tests }] of candidates.entries()) {
    const sets = await passedBy(unit);
    const unassigned = alwaysPassing.filter((name) => !taken.has(name) && suiteOf(name) === suiteOf(tests[0]!));
    guards.push(unassigned.filter((name) => sets.every((names) => names.has(name))));
    for (const name of guards[unit]!) taken.add(name);
  }
  return guards;
}
