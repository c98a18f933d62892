import { definitionsIn } from '../../../tasks/source/definitions.js';

const TOKEN = /[\w$]+|[^\s\w$]/g;
const STRING_OR_WORD = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w$]+/g;
const WORD = /[\w$]+/g;
/** What stands before a string that names code: a module, or what is mocked. Any other string is a title or a value. */
const BEFORE_REFERENCE =
  /(?:\b(?:from|import|include) +|\b(?:require|import|patch|object|spy|spyOn|stub|mock|method|[gs]etattr)\((?:[\w.]+, *)?)$/;

/** Files' texts by path. */
export type Texts = ReadonlyMap<string, string>;
export interface Versions {
  older: Texts;
  newer: Texts;
}

/** The functions, classes and constants that were given another name between two commits. */
export class Renames {
  private constructor(private readonly newNames: ReadonlyMap<string, string>) {}

  /** A name that the code lost is paired with one that it gained, if the tests use the one where they used the other. */
  static async between(code: Versions, tests: Versions): Promise<Renames> {
    const [usedBefore, usedAfter] = [tokensOf(tests.older), tokensOf(tests.newer)];
    if (usedBefore.length === 0 || usedAfter.length === 0) return new Renames(new Map());
    const gained = new Map<string, number>();
    for (const [texts, step] of [
      [code.older, -1],
      [code.newer, 1],
    ] as const) {
      for (const [path, text] of texts)
        for (const name of await definitionsIn(path, text)) gained.set(name, (gained.get(name) ?? 0) + step);
    }
    const usesAfter = usesOf(usedAfter, (name) => gained.get(name)! > 0, gained);
    const pairs = [...usesOf(usedBefore, (name) => gained.get(name)! < 0, gained)].flatMap(([from, before]) =>
      [...usesAfter].map(([to, after]) => ({ from, to, shared: [...before].filter((use) => after.has(use)).length })),
    );
    const newNames = new Map<string, string>();
    const taken = new Set<string>();
    for (const { from, to, shared } of pairs.sort((a, b) => b.shared - a.shared)) {
      if (shared === 0 || newNames.has(from) || taken.has(to)) continue;
      newNames.set(from, to);
      taken.add(to);
    }
    return new Renames(newNames);
  }

  get isEmpty(): boolean {
    return this.newNames.size === 0;
  }

  /**
   * An earlier version of a test file, as it would be with the new names and nothing else changed. Its later lines show
   * where a word is the renamed one, and where it only looks the same.
   */
  appliedTo(text: string, later: Texts): string {
    if (this.isEmpty) return text;
    const laterLines = new Set([...later.values()].flatMap((own) => own.split('\n')));
    const byRenamed = new Map([...laterLines].map((line) => [this.inWords(line), line]));
    const renameLine = (line: string): string => {
      if (laterLines.has(line)) return line;
      const twin = byRenamed.get(this.inWords(line))?.match(STRING_OR_WORD);
      let position = 0;
      return line.replace(STRING_OR_WORD, (token, at: number) => {
        const inTwin = twin?.[position++];
        if (isKey(line, at, token)) return token;
        if (!/^['"]/.test(token)) return inTwin ?? this.inWords(token);
        return BEFORE_REFERENCE.test(line.slice(Math.max(0, at - 80), at)) ? (inTwin ?? token) : token;
      });
    };
    return text.split('\n').map(renameLine).join('\n');
  }

  /** Equal for texts that differ only by the renames, also inside longer words such as `TestSum`. */
  inComparable(text: string, fold: (text: string) => string = (same) => same): string {
    if (this.isEmpty) return text;
    const names = new Map([...this.newNames].flatMap(([from, to]) => [from, to].map((name) => [fold(name), fold(to)])));
    const longestFirst = [...names.keys()].filter(Boolean).sort((a, b) => b.length - a.length);
    const pattern = new RegExp(longestFirst.join('|').replaceAll('$', '\\$'), 'g');
    return fold(text).replace(pattern, (name) => names.get(name) ?? name);
  }

  private inWords(text: string): string {
    return text.replace(WORD, (word) => this.newNames.get(word) ?? word);
  }
}

/** An object's key or a keyword argument is part of what a test expects, unless it stands for a function. */
function isKey(line: string, at: number, word: string): boolean {
  const after = line.slice(at + word.length, at + word.length + 200);
  const looksLikeKey =
    /(^|[{(,])\s*$/.test(line.slice(Math.max(0, at - 200), at)) && /^(:(?!:)|=(?![=>]))\s*\S/.test(after);
  return looksLikeKey && !/^.\s*(jest|vi|sinon|mock|function|async|\()|\} *= *(require|await)/.test(after);
}

function tokensOf(texts: Texts): string[] {
  return [...texts.values()].flatMap((text) => text.match(TOKEN) ?? []);
}

/** For each wanted name, the tokens around each of its uses. Names that came or went are masked there. */
function usesOf(
  tokens: readonly string[],
  isWanted: (name: string) => boolean,
  gained: ReadonlyMap<string, number>,
): Map<string, Set<string>> {
  const uses = new Map<string, Set<string>>();
  for (const [at, name] of tokens.entries()) {
    if (!/^[\w$]/.test(name) || !isWanted(name)) continue;
    const around = tokens.slice(Math.max(0, at - 1), at + 4).map((token) => (gained.get(token) ? '?' : token));
    uses.set(name, (uses.get(name) ?? new Set<string>()).add(around.join(' ')));
  }
  return uses;
}
