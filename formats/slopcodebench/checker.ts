import { GoldPatcher } from '../../activities/grading/gold-patcher.js';
import { TrialTester } from '../../activities/grading/trial-tester.js';
import { reportsOf } from '../../activities/grading/unit-names.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { firstFault, goldTests, type UnitChecker } from '../../dags/soundness.js';
import type { UnitReport } from '../../dags/verdicts.js';
import type { Unit } from '../../tasks/task.js';
import { StageSession } from './session.js';

/** A checkpoint's solution must pass its own tests and the earlier ones that it keeps. The solution before it must not. */
export async function stageChecker(context: TrialContext, tries: number, signal: AbortSignal): Promise<UnitChecker> {
  const { task, record, store, deps } = context;
  const patcher = await GoldPatcher.open(context, await store.trees.load(record.lastSnapshot!.tree));
  const tester = await TrialTester.open(context, signal);

  return async (stage) => {
    const shown = task.units.slice(0, stage + 1);
    const unit = task.units[stage]!;
    deps.onProgress(`${task.id}: ${unit.id}`);
    const live = shown.filter(({ id }) => !shown.some(({ retires }) => retires?.includes(id)));
    const reportsWith = async (built: Unit[]): Promise<Map<Unit, UnitReport>> => {
      const gold = await patcher.apply(built.map(({ id }) => id));
      if ('refusal' in gold) throw new Error(`the solution of ${gold.unit} does not apply: ${gold.refusal}`);
      return tester.withSandbox((await tester.guard(gold.tree)).files, signal, (sandbox) => {
        const place = { sandbox, folder: context.tester.folder, timeoutMs: task.testTimeoutMs, signal };
        return reportsOf(new StageSession(task.slopCodeBench!, stage, place), live);
      });
    };
    const runs: Map<Unit, UnitReport>[] = [];
    while (runs.length < tries) runs.push(await reportsWith(shown));
    const onGold = runs.map((reports) => withEarlierFailures(unit, reports));
    const fault = await firstFault({
      onGold,
      onBase: () => Promise.resolve(null),
      onAncestors: async () => (await reportsWith(shown.slice(0, -1))).get(unit) ?? null,
      onAncestorsAndOwn: () => Promise.resolve(null),
    });
    return { fault, tests: goldTests(onGold) };
  };
}

function withEarlierFailures(unit: Unit, reports: ReadonlyMap<Unit, UnitReport>): UnitReport {
  const own = reports.get(unit)!;
  const failed = [...reports.values()].flatMap(({ tests }) => [...tests].filter(([, verdict]) => verdict === 'failed'));
  return { ...own, tests: new Map([...own.tests, ...failed]) };
}
