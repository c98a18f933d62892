import type { UnitChange } from '../../traces/events.js';
import { changeBetween } from '../../traces/state/unit-changes.js';
import { oncePerTask } from '../trial/shared-start.js';
import type { TrialContext } from '../trial/context.js';
import { runUnits, testedUnits, type InTester } from './run-units.js';

/** What the units that checkpoint 0 did not release report there. Without it, their tests would all count as gained. */
export async function testSealedAtStart(context: TrialContext, inTester: InTester): Promise<UnitChange[] | undefined> {
  const { format, record, store } = context;
  // With no later checkpoint, the end state has tested these very files.
  if (record.line.head!.number === 0) return undefined;
  const start = record.checkpoints[0]!;
  const released = new Set(start.units.map(({ unit }) => unit));
  const sealed = testedUnits(context).filter(({ id }) => !released.has(id));
  if (sealed.length === 0 || format.testsInPlace || format.isJudged || context.hooks.merging) return [];
  return oncePerTask(context, `sealed ${[...released].join()}`, async () => {
    const workspace = await store.trees.load(start.tree);
    const runs = await inTester((signal) => runUnits(context, workspace, sealed, signal));
    return [...runs].map(([unit, { report }]) => changeBetween(unit, undefined, report));
  });
}
