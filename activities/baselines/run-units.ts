import type { UnitRun } from '../../checks/bench.js';
import type { Tree } from '../../store/tree.js';
import type { Unit } from '../../tasks/task.js';
import type { Site } from '../site.js';
import { TestRig } from '../test-rig.js';

/** Gives `work` the trial's tester to itself. */
export type InTester = <Result>(work: (signal: AbortSignal) => Promise<Result>) => Promise<Result>;

/** Runs units in this order on one fresh copy of a workspace, and gives their runs by id. */
export async function runUnits(
  site: Site,
  workspace: Tree,
  units: readonly Unit[],
  signal: AbortSignal,
): Promise<Map<string, UnitRun>> {
  const rig = await TestRig.open(site, signal);
  return rig.withBench(rig.filesOf(workspace).files, signal, async (bench) => {
    const runs = new Map<string, UnitRun>();
    bench.expect?.(units);
    for (const unit of units) runs.set(unit.id, await bench.run(unit));
    // A test that was cut off has not failed.
    signal.throwIfAborted();
    return runs;
  });
}

/** In the order in which a checkpoint would run them. */
export function testedUnits({ task, record }: Site): Unit[] {
  return record.line.ledger.frontier.graph
    .order()
    .map((position) => task.units[position]!)
    .filter(({ tested }) => tested);
}
