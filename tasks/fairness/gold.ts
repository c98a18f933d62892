import { groupBy } from '../../dags/collections.js';
import { readSourceFile, type Offer } from './source-file.js';
import { stemOf } from './syntax.js';
import { fixedRuns } from './texts.js';

/** One fixed run of words of a text. */
export interface Phrase {
  offer: Offer;
  words: string[];
  /** Whether it is all of its text. */
  isWhole: boolean;
}

/** The names and texts that the solution has and the base has not. */
export class GoldAdditions {
  private readonly byValue: Map<string, Offer[]>;
  private readonly phrasesByWord = new Map<string, Phrase[]>();

  private constructor(
    offers: Offer[],
    private readonly baseSources: Map<string, Map<string, string>>,
  ) {
    this.byValue = groupBy(offers, ({ value }) => value);
    for (const offer of offers.filter(({ kind }) => kind === 'text' || kind === 'error')) {
      const runs = fixedRuns(offer.value);
      for (const words of runs) {
        const phrase = { offer, words, isWhole: runs.length === 1 };
        for (const word of new Set(words))
          if (!this.phrasesByWord.get(word)?.push(phrase)) this.phrasesByWord.set(word, [phrase]);
      }
    }
  }

  static async between(
    base: ReadonlyMap<string, string>,
    solution: Iterable<[string, string]>,
  ): Promise<GoldAdditions> {
    const keyOf = ({ kind, value, within }: Offer): string => [kind, ...within, value].join('\0');
    const added: Offer[][] = [];
    const baseSources = new Map<string, Map<string, string>>();
    for (const [path, text] of solution) {
      if (base.get(path) === text) continue;
      const before = await readSourceFile(path, base.get(path) ?? '');
      const known = new Set(before.offers.map(keyOf));
      baseSources.set(path, before.sources);
      added.push((await readSourceFile(path, text)).offers.filter((offer) => !known.has(keyOf(offer))));
      if (!base.has(path))
        added.push([{ kind: 'file', value: stemOf(path), within: [], signature: null, path, line: `++ b/${path}` }]);
    }
    return new GoldAdditions(added.flat(), baseSources);
  }

  /** Earlier kinds come first. */
  named(name: string, ...kinds: Offer['kind'][]): Offer[] {
    return kinds.flatMap((kind) => this.byValue.get(name)?.filter((offer) => offer.kind === kind) ?? []);
  }

  /** The phrases that have any of these words. */
  phrasesWith(words: readonly string[]): Set<Phrase> {
    return new Set([...new Set(words)].flatMap((word) => this.phrasesByWord.get(word) ?? []));
  }

  /** What the base has of a function or a class of that file. */
  sourceInBase(path: string, name = ''): string {
    return this.baseSources.get(path)?.get(name) ?? '';
  }
}
