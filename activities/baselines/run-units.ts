import type { UnitRun } from '../../checks/session.js';
import type { Tree } from '../../store/tree.js';
import type { Unit } from '../../tasks/task.js';
import type { TrialContext } from '../trial/context.js';
import { TrialTester } from '../grading/trial-tester.js';

/** Gives `work` the trial's tester to itself. */
export type InTester = <Result>(work: (signal: AbortSignal) => Promise<Result>) => Promise<Result>;

/** Runs units in this order on one fresh copy of a workspace, and gives their runs by id. */
export async function runUnits(
  context: TrialContext,
  workspace: Tree,
  units: readonly Unit[],
  signal: AbortSignal,
): Promise<Map<string, UnitRun>> {
  const tester = await TrialTester.open(context, signal);
  return tester.withSession(tester.filesOf(workspace).files, signal, async (session) => {
    const runs = new Map<string, UnitRun>();
    session.expect?.(units);
    for (const unit of units) runs.set(unit.id, await session.run(unit));
    // A test that was cut off has not failed.
    signal.throwIfAborted();
    return runs;
  });
}

/** In the order in which a checkpoint would run them. */
export function testedUnits({ task, record }: TrialContext): Unit[] {
  return record.line.ledger.frontier.graph
    .order()
    .map((position) => task.units[position]!)
    .filter(({ tested }) => tested);
}
