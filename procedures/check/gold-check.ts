import { groupBy } from '../../dags/collections.js';
import type { Graph } from '../../dags/graph.js';
import { firstFault, goldTests, type UnitCheck, type UnitChecker } from '../../dags/soundness.js';
import { TestNames } from '../../dags/test-names.js';
import type { UnitReport } from '../../dags/verdicts.js';
import type { Tree } from '../../store/tree.js';
import type { Unit } from '../../tasks/task.js';
import { GoldPatcher } from '../../activities/grading/gold-patcher.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { TrialTester } from '../../activities/grading/trial-tester.js';
import { reportsOf } from '../../activities/grading/unit-names.js';

/** Runs a prepared task's tests on its base, on its gold, and on each unit's part of that. */
export async function patchChecker(context: TrialContext, tries: number, signal: AbortSignal): Promise<UnitChecker> {
  const { task, record, store, deps } = context;
  const { graph } = record.line.ledger.frontier;
  const start = await store.trees.load(record.lastSnapshot!.tree);
  const patcher = await GoldPatcher.open(context, start);
  const tester = await TrialTester.open(context, signal);
  const order = graph.order();
  const idsOf = (units: number[]): string[] => units.map((unit) => task.units[unit]!.id);
  const tested = task.units.filter((unit) => unit.tested);
  const names = new Map(tested.map((unit) => [unit, new TestNames()]));
  const reportsOn = async (tree: Tree, units: Unit[]): Promise<Map<Unit, UnitReport>> => {
    const run = (): Promise<Map<Unit, UnitReport>> =>
      tester.withSession(tester.filesOf(tree).files, signal, (session) => reportsOf(session, units));
    const reports = await run();
    const repeats: Map<Unit, UnitReport>[] = [];
    for (const [unit, report] of reports) {
      const again = async (nth: number): Promise<UnitReport['tests']> =>
        (repeats[nth] ??= await run()).get(unit)!.tests;
      const { tests } = await names.get(unit)!.settle(report.tests, again, Date.now());
      reports.set(unit, { ...report, tests });
    }
    return reports;
  };
  const misfit = (where: string, refusal: string): UnitCheck => ({
    fault: {
      kind: 'gold-does-not-apply',
      message: `its patch does not apply ${where}: ${refusal}. Make it again with git diff, or add the unit that it builds on to its \`needs\`.`,
    },
  });

  const gold = await patcher.apply(idsOf(order));
  // Without full gold, nothing can be said of any other unit.
  if ('refusal' in gold)
    return (position) =>
      Promise.resolve(task.units[position]!.id === gold.unit ? misfit('in dependency order', gold.refusal) : {});
  deps.onProgress(`${task.id}: testing the base, and full gold ${tries} times`);
  const onGold = Array.from({ length: tries }, () => new Map<Unit, UnitReport>());
  for (const [without, units] of byLastGold(task.units, graph)) {
    const last = without.size === 0 ? gold : await patcher.apply(idsOf(order.filter((unit) => !without.has(unit))));
    for (const reports of onGold)
      for (const [unit, report] of await reportsOn('tree' in last ? last.tree : gold.tree, units))
        reports.set(unit, report);
  }
  const onBase = await reportsOn(start, tested);

  return async (position) => {
    const unit = task.units[position]!;
    if (!unit.tested && !patcher.has(unit.id)) return {};
    deps.onProgress(`${task.id}: ${unit.id}`);
    const ancestors = graph.ancestors(position);
    const own = await patcher.apply(idsOf(order.filter((other) => other === position || ancestors.has(other))));
    if ('refusal' in own && own.unit === unit.id) return misfit("on its ancestors' gold", own.refusal);
    if (!unit.tested) return {};

    const reports = onGold.map((all) => all.get(unit)!);
    const reportOn = async (patched: typeof own): Promise<UnitReport | null> =>
      'tree' in patched ? (await reportsOn(patched.tree, [unit])).get(unit)! : null;
    const before = idsOf(order.filter((other) => other !== position && ancestors.has(other))).filter((id) =>
      patcher.has(id),
    );
    const fault = await firstFault({
      onGold: reports,
      // A unit that asks for no work of its own may pass without any.
      onBase: () => Promise.resolve(unit.requirement === null ? null : onBase.get(unit)!),
      onAncestors: async () =>
        before.length === 0 || unit.requirement === null ? null : reportOn(await patcher.apply(before)),
      onAncestorsAndOwn: () => reportOn(own),
    });
    return { fault, tests: goldTests(reports) };
  };
}

/** Groups the tested units by the gold that they need not pass: that of the units which retire them, and of those units' descendants. */
function byLastGold(units: readonly Unit[], graph: Graph): [without: Set<number>, units: Unit[]][] {
  const retiring = [...units.entries()].filter(([, { retires }]) => retires);
  const retirersOf = ({ id }: Unit): number[] =>
    retiring.flatMap(([at, { retires }]) => (retires?.includes(id) ? [at] : []));
  const groups = groupBy(
    units.filter(({ tested }) => tested),
    (unit) => retirersOf(unit).join(),
  );
  return [...groups.values()].map((group) => {
    const without = new Set(retirersOf(group[0]));
    for (const unit of graph.order()) if (graph.needs[unit]?.some((need) => without.has(need))) without.add(unit);
    return [without, group];
  });
}
