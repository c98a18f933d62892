import { Graph } from '../../../dags/graph.js';
import type { CarvedUnit, Edge } from '../carving.js';
import type { Cut, Piece } from '../cutting/cut.js';
import { formGroups, needsOfGroups, type Group, type TestNeeds } from './form.js';
import { mergeGroups } from './merge.js';
import { unitIds } from './names.js';

const MAX_EVIDENCE = 3;

interface Options {
  /** About how many units to make. */
  wanted: number | null;
  /** Every word in the test files. */
  testWords: ReadonlySet<string>;
}

/** Groups the pieces that tests need into units, and links them. A test that needs no piece becomes a guard. */
export function makeUnits(
  cut: Cut,
  needs: TestNeeds,
  { wanted, testWords }: Options,
): { units: CarvedUnit[]; edges: Edge[] } {
  const byId = new Map(cut.pieces.map((piece) => [piece.id, piece]));
  const pieceOf = (id: string): Piece => byId.get(id)!;
  const callers = cut.helpers(new Set([...needs.values()].flat()), testWords);
  // A unit must ask for something that the agent can see.
  for (const pieces of needs.values())
    if (pieces.every((id) => callers.has(id))) pieces.forEach((id) => callers.delete(id));

  const visible = new Map([...needs].map(([test, pieces]) => [test, pieces.filter((id) => !callers.has(id))]));
  const merged = mergeGroups(formGroups(visible), visible, pieceOf, wanted);
  const ordered = new Graph(needsOfGroups(merged, visible)).order().map((at) => merged[at]!);
  const groups = withHelpers(ordered, callers, needs);
  const graph = new Graph(needsOfGroups(groups, needs));
  const ancestors = groups.map((_, at) => graph.ancestors(at));

  const ownerOf = new Map(groups.flatMap(({ pieces }, at) => pieces.map((id) => [id, at])));
  const canBeMissing = (id: string, owner: number): boolean => {
    const isAfter = (user = owner): boolean => user === owner || ancestors[user]!.has(owner);
    const users = callers.get(id)?.map((caller) => ownerOf.get(caller));
    return users !== undefined && (!cut.isNeededToCompile(pieceOf(id)) || users.every(isAfter));
  };
  const inOrder = (ids: string[]): Piece[] => ids.map(pieceOf).sort(byPlace);
  const ids = unitIds(ordered.map(({ pieces }) => inOrder(pieces)));
  // An edge that others imply is left out.
  const direct = graph.needs.map((own) => own.filter((need) => !own.some((other) => ancestors[other]!.has(need))));
  const guards = [...needs].flatMap(([test, pieces]) => (pieces.length === 0 ? [test] : []));
  const keeper = keeperOfGuards(ancestors);

  const units = groups.map(({ pieces, tests }, at): CarvedUnit => {
    const all = inOrder(pieces).map(({ id }) => id);
    return {
      id: ids[at]!,
      needs: direct[at]!.map((need) => ids[need]!).sort(),
      functions: all.filter((id) => !canBeMissing(id, at)),
      helpers: all.filter((id) => canBeMissing(id, at)),
      tests: tests.toSorted(),
      guards: at === keeper ? guards.sort() : [],
    };
  });
  const edges = groups.flatMap(({ tests }, at) =>
    direct[at]!.map((need) => {
      const executed = tests.flatMap((test) => {
        const piece = needs.get(test)?.find((id) => ownerOf.get(id) === need);
        return piece === undefined ? [] : [{ test, function: piece }];
      });
      return { from: ids[need]!, to: ids[at]!, evidence: executed.slice(0, MAX_EVIDENCE) };
    }),
  );
  return { units: units.sort((a, b) => (a.id < b.id ? -1 : 1)), edges };
}

function byPlace(a: Piece, b: Piece): number {
  return a.path === b.path ? a.position - b.position : a.path < b.path ? -1 : 1;
}

/** Gives each helper to the first group that names it or whose tests need it. The groups are in topological order. */
function withHelpers(groups: readonly Group[], callers: ReadonlyMap<string, string[]>, needs: TestNeeds): Group[] {
  const owned = new Set<string>();
  return groups.map(({ pieces, tests }) => {
    const own = new Set([
      ...pieces,
      ...tests.flatMap((test) => needs.get(test)?.filter((id) => callers.has(id) && !owned.has(id)) ?? []),
    ]);
    for (const id of own) {
      owned.add(id);
      for (const [helper, names] of callers) if (!owned.has(helper) && names.includes(id)) own.add(helper);
    }
    return { pieces: [...own], tests };
  });
}

/** Guards join the root with the fewest descendants, so that a broken one seals as little as possible. */
function keeperOfGuards(ancestors: readonly Set<number>[]): number | undefined {
  const descendants = (root: number): number => ancestors.filter((own) => own.has(root)).length;
  const roots = ancestors.flatMap((own, at) => (own.size === 0 ? [at] : []));
  return roots.sort((a, b) => descendants(a) - descendants(b))[0];
}
