import { isRetitled, type TestSource } from '../../checks/test-source.js';
import type { Verdict } from '../../dags/verdicts.js';

/** The tests that one commit takes away and brings, with their sources where those were found. */
interface TestChanges {
  gone: Map<string, TestSource | null>;
  arrived: Map<string, TestSource | null>;
}

/** Which test is which at one commit. A test is known by its first name, through any rename or move. */
export class TestIdentities {
  /** Ids by present name. A test that is missing here has its name as its only id. */
  private readonly ids: Map<string, readonly string[]>;
  /** By id: tests that went at an earlier commit, and may come back elsewhere. */
  private readonly lost: Map<string, TestSource>;
  /** By name: tests that came at an earlier commit, and may be the copy of one that goes later. */
  private readonly recent: Map<string, TestSource>;

  constructor(parents: readonly TestIdentities[]) {
    const inOrder = parents.toReversed();
    this.ids = new Map(inOrder.flatMap(({ ids }) => [...ids]));
    this.lost = new Map(inOrder.flatMap(({ lost }) => [...lost]));
    this.recent = new Map(inOrder.flatMap(({ recent }) => [...recent]));
  }

  idsOf(name: string): readonly string[] {
    return this.ids.get(name) ?? [name];
  }

  /** The name that a test has among those that are present. */
  nameOf(id: string, present: ReadonlyMap<string, Verdict>): string {
    if (present.has(id) && this.idsOf(id).includes(id)) return id;
    for (const [name, ids] of this.ids) if (present.has(name) && ids.includes(id)) return name;
    return id;
  }

  verdictsOf(tests: ReadonlyMap<string, Verdict>): Map<string, Verdict> {
    return new Map([...tests].flatMap(([name, verdict]) => this.idsOf(name).map((id) => [id, verdict] as const)));
  }

  /** Matches removed tests with added ones, and returns each match as its id and its new name. */
  match(changes: TestChanges, present: ReadonlyMap<string, Verdict>): [string, string][] {
    const [gone, arrived] = [withoutPositions(changes.gone), withoutPositions(changes.arrived)];
    const renamed: [string, string][] = [];
    const leaving = [...gone].flatMap(([name, source]) => (source ? [{ ids: this.idsOf(name), source }] : []));
    const lost = [...this.lost].map(([id, source]) => ({ ids: [id], source }));
    const coming = new Map([...arrived].filter(([name]) => !this.lost.has(name)));
    // Returns the old tests that found no match, and takes the matched ones out of `news`.
    const pairUp = (
      olds: typeof leaving,
      news: Map<string, TestSource | null>,
      isSame: (a: TestSource, b: TestSource) => boolean,
    ): typeof leaving =>
      olds.filter(({ ids, source }) => {
        for (const [name, other] of news) {
          if (!other || !present.has(name) || !isSame(source, other)) continue;
          this.ids.set(name, [
            ...new Set([...ids, ...(arrived.has(name) ? (this.ids.get(name) ?? []) : this.idsOf(name))]),
          ]);
          for (const id of ids) renamed.push([id, name]);
          news.delete(name);
          return false;
        }
        return true;
      });

    const sameTitle = (a: TestSource, b: TestSource): boolean => a.title === b.title;
    let unmatched = pairUp(leaving, coming, (a, b) => sameTitle(a, b) && a.body === b.body);
    unmatched = pairUp(pairUp(unmatched, coming, sameTitle), coming, isRetitled);
    unmatched = pairUp(unmatched, this.recent, isRetitled);
    pairUp(lost, coming, isRetitled);

    for (const name of [...arrived.keys(), ...renamed.map(([id]) => id)]) this.lost.delete(name);
    for (const { ids, source } of unmatched) for (const id of ids) this.lost.set(id, source);
    const taken = new Set(
      [...this.ids].flatMap(([name, ids]) => (present.has(name) ? ids.filter((id) => id !== name) : [])),
    );
    for (const [name, source] of coming) {
      if (source) this.recent.set(name, source);
      if (taken.has(name)) this.ids.set(name, [`${name} (new)`]);
    }
    return renamed;
  }
}

/** pytest names a parameter that it cannot print by its position, as in `test[a.js-path12]`, and that shifts. */
function withoutPositions(tests: TestChanges['gone']): TestChanges['gone'] {
  const unnumbered = ([name, source]: [string, TestSource | null]): [string, TestSource | null] => {
    const title = name.replace(/\[.*-.*\]$/s, (parameters) =>
      parameters.replace(/(?<=[[-][a-z_]{2,40})\d+(?=[\]-])/gi, ''),
    );
    if (title === name) return [name, source];
    return [name, { body: null, rest: name, path: '', code: '', isOwn: false, ...source, title }];
  };
  return new Map([...tests].map(unnumbered));
}
