import type { Verdict } from '../../dags/verdicts.js';

export interface Results {
  tests: ReadonlyMap<string, Verdict>;
  gaps: readonly { within: string }[];
}

/** The tests that a task would count as passed. One in a part of the suite that did not run to its end is not. */
export function passedIn({ tests, gaps }: Results): Set<string> {
  const isInGap = (name: string): boolean => gaps.some(({ within }) => name.startsWith(within));
  return new Set([...tests].flatMap(([name, verdict]) => (verdict === 'passed' && !isInGap(name) ? [name] : [])));
}

export function passesAll(results: Results, names: readonly string[]): boolean {
  const passed = passedIn(results);
  return names.every((name) => passed.has(name));
}
