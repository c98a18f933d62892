import { oracle } from '../../agents/oracle.js';
import type { UnitRun } from '../../checks/session.js';
import { Obligations } from '../../dags/obligations.js';
import { TestNames } from '../../dags/test-names.js';
import type { GoldFailure } from '../../traces/control.js';
import { GoldPatcher } from '../grading/gold-patcher.js';
import { oncePerTask } from '../trial/shared-start.js';
import type { TrialContext } from '../trial/context.js';
import { TestLogs } from '../grading/test-logs.js';
import { runUnits, testedUnits, type InTester } from './run-units.js';

/** A unit must fail on gold this often, so that a flaky test does not turn a score into an error. */
const TRIES = 2;
const MOST_UNITS = 20;
const MOST_TESTS = 20;
const OUTPUT_LINES = 8;
const OUTPUT_CHARACTERS = 1000;

type Failures = Map<string, { failing: string[]; run: UnitRun }>;

/** The units that the agent fails and that gold fails here too; `undefined` if gold was not tested. */
export async function runControl(context: TrialContext, inTester: InTester): Promise<GoldFailure[] | undefined> {
  if (!context.settings.control || context.agent === oracle) return undefined;
  const blamed = failingUnitsWithGold(context);
  if (blamed.length === 0) return undefined;
  const failures = await oncePerTask(context, `control ${stageOf(context)}`, () =>
    inTester((signal) => testGold(context, signal)),
  );
  if (!failures) return undefined;

  const logs = new TestLogs(context, 'control');
  const shared: GoldFailure[] = [];
  for (const unit of blamed.filter((unit) => failures.has(unit)).slice(0, MOST_UNITS)) {
    const { failing, run } = failures.get(unit)!;
    const output = run.log.text.trimEnd().slice(-OUTPUT_CHARACTERS).split('\n').slice(-OUTPUT_LINES).join('\n');
    const log = await logs.keep(run.log);
    shared.push({ unit, tests: failing.slice(0, MOST_TESTS), fault: run.report.fault, output, log });
  }
  return shared;
}

/** Attempts at a staged task may end at different stages, and each has its own gold. */
function stageOf({ task, shownTask }: TrialContext): string {
  return task.staged ? shownTask.units.map(({ id }) => id).join() : '';
}

/** Gold says nothing of a unit unless it has a patch for all the work that the unit asks for or builds on. */
function failingUnitsWithGold({ task, format, record }: TrialContext): string[] {
  if (task.gold.length === 0) return [];
  const { graph, units } = record.line.ledger.frontier;
  const patched = new Set(task.gold.map(([unit]) => unit));
  const lacksGold = new Set<number>();
  for (const group of format.hasGoldPerUnit ? graph.groups : []) {
    const isUnpatched = (unit: number): boolean =>
      task.units[unit]!.requirement !== null && !patched.has(task.units[unit]!.id);
    if (group.units.some(isUnpatched) || group.needs.some((need) => lacksGold.has(need)))
      for (const unit of group.units) lacksGold.add(unit);
  }
  return units.flatMap(({ tested, passing, releasedAt, retired }, position) => {
    const unit = task.units[position]!;
    const isFailing = tested && releasedAt !== null && !passing && !retired;
    return isFailing && record.isShown(unit) && !lacksGold.has(position) ? [unit.id] : [];
  });
}

/** `null` if the patches do not apply. All units run, since one may need what an earlier one leaves. */
async function testGold(context: TrialContext, signal: AbortSignal): Promise<Failures | null> {
  const { task, record, store, deps } = context;
  const { line, header } = record;
  const patcher = await GoldPatcher.open(context, await store.trees.load(record.checkpoints[0]!.tree));
  const inOrder = line.ledger.frontier.graph.order().map((unit) => task.units[unit]!);
  const gold = await patcher.apply(inOrder.filter((unit) => record.isShown(unit)).map(({ id }) => id));
  if ('refusal' in gold) {
    deps.onProgress(`${task.id}: there is no control, since the gold of ${gold.unit} does not apply. Run pawl check.`);
    return null;
  }

  let failures: Failures | null = null;
  for (let tried = 0; tried < TRIES && failures?.size !== 0; tried++) {
    const failedAgain: Failures = new Map();
    for (const [unit, run] of await runUnits(context, gold.tree, testedUnits(context), signal)) {
      const { lockedTests = null } = header.task.units[line.positionOf(unit)]!;
      const { tests } = new TestNames(lockedTests ?? []).guess(run.report.tests);
      const { passes, failing } = new Obligations(unit, lockedTests).tally({ ...run.report, tests });
      if (!passes && (failures?.has(unit) ?? true)) failedAgain.set(unit, { failing, run });
    }
    failures = failedAgain;
  }
  return failures;
}
