import { join } from 'node:path';
import type { TrialContext } from '../../activities/trial/context.js';
import { firstFault, goldTests, type UnitChecker } from '../../dags/soundness.js';
import type { UnitReport } from '../../dags/verdicts.js';
import { RunFolders } from '../../traces/run-folders.js';

/** A solution that is a script cannot be taken apart by unit, so this reads whole runs of `oracle` and `noop`. */
export async function scriptChecker({ task, deps }: TrialContext): Promise<UnitChecker> {
  const finalReports = async (agent: string): Promise<Map<number, UnitReport>[]> => {
    const run = new RunFolders([], deps.formats).existing(join(deps.run.path, agent));
    const records = await Promise.all(run.trials().map((trial) => run.trace(trial).read()));
    return records.map(({ line, endState }) => new Map([...line.reports, ...(endState ?? [])]));
  };
  const [onGold, [onBase]] = [await finalReports('oracle'), await finalReports('noop')];
  const unknown = (): Promise<null> => Promise.resolve(null);

  return async (position) => {
    const { tested, requirement } = task.units[position]!;
    if (!tested) return {};
    const reports = onGold.map((all) => all.get(position)!);
    const base = requirement === null ? unknown : () => Promise.resolve(onBase!.get(position)!);
    const fault = await firstFault({ onGold: reports, onBase: base, onAncestors: unknown, onAncestorsAndOwn: unknown });
    return { fault, tests: goldTests(reports) };
  };
}
