import type { SuiteOf } from './history.js';
import type { Survey, Turn } from './turns.js';

/** Each test that passed at every commit goes to the first unit that can vouch for it, which as a rule is a root. */
export async function shareGuards(
  { passed, flaky }: Survey,
  turns: readonly Turn[],
  suiteOf: SuiteOf,
  passedBy: (unit: number) => Promise<Set<string>[]>,
): Promise<string[][]> {
  const taken = new Set([...flaky, ...turns.flatMap(({ tests }) => tests)]);
  const lasting = [...passed[0]!].filter((name) => passed.every((names) => names.has(name)));
  const shares: string[][] = [];
  for (const [unit, { tests }] of turns.entries()) {
    const sets = await passedBy(unit);
    const open = lasting.filter((name) => !taken.has(name) && suiteOf(name) === suiteOf(tests[0]!));
    shares.push(open.filter((name) => sets.every((names) => names.has(name))));
    for (const name of shares[unit]!) taken.add(name);
  }
  return shares;
}
