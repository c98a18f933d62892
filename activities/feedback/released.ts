import type { UnitFinding } from '../../agents/feedback/findings.js';
import type { Shown } from '../../agents/feedback/report.js';
import { slugOf, type Unit } from '../../tasks/task.js';
import type { TrialContext } from '../trial/context.js';
import { wordPattern } from './secrets.js';

const PARTIAL_TESTS = 3;
const byName = new Intl.Collator('en', { numeric: true }).compare;

export interface Released {
  unit: Unit;
  /** The real names of `finding.failures`, in their order. */
  tests: string[];
  finding: UnitFinding;
}

/** What the ledger says of each released unit. A worker hears only of its own, and of regressions. */
export function releasedUnits(context: TrialContext, depth: Shown['tests'], workersUnit?: string): Released[] {
  const { ledger, reports } = context.record.line;
  const regressions = context.record.openRegressions();
  return context.task.units.flatMap((unit, position): Released[] => {
    const state = ledger.state(position);
    if (state === 'sealed' || state === 'untested') return [];
    if (!context.record.isShown(unit) || context.record.line.isRetired(unit.id)) return [];
    const broken = new Set(regressions.filter((regression) => regression.unit === unit.id).map(({ test }) => test));
    const hasRegressed = state === 'regressed' || broken.size > 0;
    const isOwn = workersUnit === undefined || workersUnit === unit.id;
    if (!isOwn && !hasRegressed) return [];

    const report = reports.get(position);
    const failing = (ledger.tally(position)?.failing ?? []).filter((test) => isOwn || broken.has(test));
    const subset = depth === 'some' && state !== 'done' ? firstTests(context, position) : [];
    const tests = failing.filter((test) => depth === 'all' || subset.includes(test));
    tests.sort((a, b) => Number(broken.has(b)) - Number(broken.has(a)));
    const failures = tests.map((test) => ({
      name: inAgentsWords(test, unit),
      regressed: broken.has(test),
      ran: report?.tests.get(test) === 'failed',
    }));
    // Beside a failed test, a fault is only its exit code. Under `tests-partial`, it may speak of the tests not shown.
    const isUnexplained =
      failures.some(({ ran }) => !ran) ||
      (depth === 'all' ? failures.length === 0 : depth === 'some' && subset.length === 0);
    const finding: UnitFinding = {
      slug: unit.requirement === null ? null : slugOf(unit),
      state: hasRegressed ? 'regressed' : state === 'done' ? 'passing' : state === 'flaky' ? 'flaky' : 'failing',
      failures,
      ...(report?.fault && isUnexplained && { fault: { kind: kindOf(report.fault) } }),
    };
    return [{ unit, tests, finding }];
  });
}

/** A fault's own words may name another unit's test, so only its kind is told. */
export function kindOf(fault: string): 'build' | 'time' | 'crash' {
  if (fault.startsWith('the build ')) return 'build';
  return /^the \w+ timed out/.test(fault) ? 'time' : 'crash';
}

/** By name, since a trace orders tests by their verdicts. A test that turns up later displaces none. */
function firstTests({ record }: TrialContext, position: number): string[] {
  const { id, lockedTests } = record.header.task.units[position]!;
  const batches = lockedTests
    ? [lockedTests]
    : record.line.checkpoints.flatMap(({ units }) =>
        units.filter(({ unit }) => unit === id).map(({ passed = [], failed = [] }) => [...passed, ...failed]),
      );
  return [...new Set(batches.flatMap((tests) => tests.toSorted(byName)))].slice(0, PARTIAL_TESTS);
}

/** A LoopsBench suite may name a test after its unit's id, which the agent has never seen. */
export function inAgentsWords(text: string, unit: Unit): string {
  const known = unit.requirement === null ? 'other' : slugOf(unit);
  const isName = /\p{L}/u.test(unit.id) && unit.id.length > 1;
  return known === unit.id || !isName ? text : text.replace(wordPattern([unit.id], 'gu'), () => known);
}
