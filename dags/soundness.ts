import { Obligations } from './obligations.js';
import type { UnitReport } from './verdicts.js';

export const FAULT_KINDS = [
  'gold-does-not-apply',
  'unsolvable',
  'trivial',
  'not-discriminative',
  'missing-edge',
  'flaky',
] as const;

export interface Fault {
  kind: (typeof FAULT_KINDS)[number];
  message: string;
}

/** What `pawl check` found of one unit. */
export interface UnitCheck {
  fault?: Fault | null;
  /** Its tests, as they pass on gold, if it has any. */
  tests?: string[];
  /** Set if only a model could check it, and there is none. */
  needsModel?: boolean;
}

/** Checks the unit at this position. */
export type UnitChecker = (unit: number) => Promise<UnitCheck>;

export interface CheckSettings {
  /** How often gold is tested, to find flaky tests. */
  tries: number;
  /** Whether a unit that waits for a model is a fault, and not only left unchecked. */
  allJudged?: boolean;
  /** Whether warnings fail the check. */
  strict?: boolean;
}

/** A unit's reports on different states of the workspace. Each is asked for only if no earlier fault was found. */
export interface Evidence {
  /** Several tries. */
  onGold: readonly UnitReport[];
  onBase: () => Promise<UnitReport | null>;
  /** `null` where the state cannot be made. */
  onAncestors: () => Promise<UnitReport | null>;
  onAncestorsAndOwn: () => Promise<UnitReport | null>;
}

/** The tests that pass on gold, which a lock lists. */
export function goldTests(onGold: readonly UnitReport[]): string[] {
  const passed = onGold.flatMap(({ tests }) =>
    [...tests].flatMap(([test, verdict]) => (verdict === 'passed' ? [test] : [])),
  );
  return [...new Set(passed)];
}

/** A tested unit's first fault; `null` if it is sound. */
export async function firstFault({ onGold, onBase, onAncestors, onAncestorsAndOwn }: Evidence): Promise<Fault | null> {
  const [unlocked, locked] = [new Obligations('', null), new Obligations('', goldTests(onGold))];
  const passes = (report: UnitReport | null): boolean => report !== null && locked.tally(report).passes;
  const why = (report: UnitReport, rules = locked): string => {
    const { failing } = rules.tally(report);
    if (failing.length === 0) return report.fault ?? 'no test ran';
    return `${JSON.stringify(failing[0])} fails${failing.length > 1 ? `, and ${failing.length - 1} more` : ''}`;
  };

  if (!onGold.some((report) => unlocked.tally(report).passes)) {
    return {
      kind: 'unsolvable',
      message: `it fails on full gold: ${why(onGold[0]!, unlocked)}. Mend its gold or its tests.`,
    };
  }
  const flaky = (report: UnitReport): Fault => ({
    kind: 'flaky',
    message: `on the same files it passed once and failed once: ${why(report)}. Make its tests repeatable.`,
  });
  // A unit that comes and goes on gold would get any of the faults below by chance.
  const unsteady = onGold.find((report) => !passes(report) || !unlocked.tally(report).passes);
  if (unsteady) return flaky(unsteady);

  if (passes(await onBase())) {
    return {
      kind: 'trivial',
      message: 'it passes on the base. Add a test that needs its work, or mark it `test: false`.',
    };
  }
  if (passes(await onAncestors())) {
    return {
      kind: 'not-discriminative',
      message: "it passes on its ancestors' gold alone. Add a test that needs its own work.",
    };
  }
  const own = await onAncestorsAndOwn();
  if (own === null || passes(own)) return null;
  if (passes(await onAncestorsAndOwn())) return flaky(own);
  const message = `it passes on full gold, but not on its ancestors' and its own: ${why(own)}. Add the unit that it relies on to its \`needs\`.`;
  return { kind: 'missing-edge', message };
}
