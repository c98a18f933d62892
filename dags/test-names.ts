import { constantParts, hasWordsOf, isEvidentChange, shapesFor } from './name-shapes.js';
import type { Verdict } from './verdicts.js';

type Tests = ReadonlyMap<string, Verdict>;

/** A new name is constant once it has come back in this many more runs of the same files. */
const REPEATS = 2;
/** Two members of a set come in the same order half of the time. */
const REPEATS_OF_AN_ORDER = 10;
const RANK: Record<Verdict, number> = { passed: 0, failed: 1, skipped: 2 };

export interface Renamed {
  tests: Tests;
  /** The known name of each test that was reported under another. */
  knownAs: ReadonlyMap<string, string>;
}

/**
 * Keeps each test under the first name that it had. A name that is reported again is its own test, whatever it looks
 * like. A new name stands for a missing one of the same shape, unless more runs of the same files show it to be constant.
 */
export class TestNames {
  private readonly known: Set<string>;
  /** The known names that were seen to change, each with another of its spellings. */
  private readonly changing = new Map<string, string>();

  constructor(known: Iterable<string> = []) {
    this.known = new Set(known);
  }

  /** Takes these names as they are. */
  learn(tests: Tests): void {
    const names = [...tests.keys()].filter((name) => !this.known.has(name));
    for (const name of passingFirst(tests, names)) this.known.add(name);
  }

  /** Renames by shape alone, and remembers nothing. */
  guess(tests: Tests): Renamed {
    return renamed(tests, this.pair(tests));
  }

  /** Whether `settle` would have to run the tests again to be sure of this guess. */
  doubts({ knownAs }: Renamed, now: number): boolean {
    return this.unproven(knownAs, now).length > 0;
  }

  /** Renames, and remembers the names. `again` gives the nth further run of the same files, from 1. */
  async settle(tests: Tests, again: (nth: number) => Promise<Tests>, now: number): Promise<Renamed> {
    let knownAs = this.pair(tests);
    let unproven = this.unproven(knownAs, now);
    const constant: string[] = [];
    for (let nth = 1; unproven.length > 0; nth++) {
      const respelled = new TestNames(tests.keys()).pair(await again(nth));
      const changed = new Set<string>();
      for (const [other, name] of respelled) if (hasWordsOf(knownAs.get(name) ?? name, name, other)) changed.add(name);
      const same = unproven.filter((name) => !changed.has(name));
      const needsMore = (name: string): boolean => nth < repeatsFor(knownAs.get(name)!, name);
      for (const name of same) if (!needsMore(name)) constant.push(name);
      unproven = same.filter(needsMore);
    }
    if (constant.length > 0) {
      const guessed = knownAs;
      for (const name of constant) this.known.add(name);
      // A constant name may have taken the place of one that changes.
      knownAs = this.pair(tests, (name) => guessed.has(name));
    }
    for (const [name, known] of knownAs) this.changing.set(known, name);
    const result = renamed(tests, knownAs);
    this.learn(result.tests);
    return result;
  }

  /** A known name, cut where it was seen to change. */
  constantPartsOf(name: string): string[] {
    const other = this.changing.get(name);
    return other === undefined ? [name] : constantParts(name, other);
  }

  private unproven(knownAs: Renamed['knownAs'], now: number): string[] {
    return [...knownAs].flatMap(([name, known]) =>
      this.changing.has(known) || isEvidentChange(known, name, now) ? [] : [name],
    );
  }

  /**
   * Tests of one shape cannot be told apart, and may run in any order. The passes go to the earliest known names,
   * so that one lasting failure stays with one name.
   */
  private pair(tests: Tests, mayChange: (name: string) => boolean = () => true): Map<string, string> {
    const knownAs = new Map<string, string>();
    let arrived = [...tests.keys()].filter((name) => !this.known.has(name) && mayChange(name));
    if (arrived.length === 0) return knownAs;
    let missing = [...this.known].filter((name) => !tests.has(name));
    if (missing.length === 0) return knownAs;
    arrived = passingFirst(tests, arrived);
    missing.sort((a, b) => Number(this.changing.has(b)) - Number(this.changing.has(a)));

    for (const shapeOf of shapesFor(missing, arrived)) {
      const candidates = new Map<string, string[]>();
      for (const name of missing.toReversed()) {
        const shape = shapeOf(name);
        if (!candidates.get(shape)?.push(name)) candidates.set(shape, [name]);
      }
      for (const name of arrived) {
        const alike = candidates.get(shapeOf(name));
        if (alike?.length && this.mayBeOneTest(alike.at(-1)!, name)) knownAs.set(name, alike.pop()!);
      }
      const taken = new Set(knownAs.values());
      arrived = arrived.filter((name) => !knownAs.has(name));
      missing = missing.filter((name) => !taken.has(name));
      if (arrived.length === 0 || missing.length === 0) break;
    }
    return knownAs;
  }

  private mayBeOneTest(known: string, name: string): boolean {
    const other = this.changing.get(known);
    if (other !== undefined) return hasWordsOf(name, known, other);
    // A random token of letters keeps its length, as a reworded title seldom does.
    return known.length === name.length || /[\d@]/.test(known + name);
  }
}

function repeatsFor(known: string, name: string): number {
  const letters = (text: string): string => text.split('').sort().join('');
  return letters(known) === letters(name) ? REPEATS_OF_AN_ORDER : REPEATS;
}

function passingFirst(tests: Tests, names: string[]): string[] {
  return names.sort((a, b) => RANK[tests.get(a)!] - RANK[tests.get(b)!]);
}

function renamed(tests: Tests, knownAs: Renamed['knownAs']): Renamed {
  if (knownAs.size === 0) return { tests, knownAs };
  return { tests: new Map([...tests].map(([name, verdict]) => [knownAs.get(name) ?? name, verdict])), knownAs };
}
