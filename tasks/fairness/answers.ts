import { posix } from 'node:path';
import { groupBy } from '../../dags/collections.js';
import { languageOf } from '../source/parse.js';
import { CopyFinder } from './copies.js';
import type { TaskTexts } from './gaps.js';

/** One function of many may be in another file by chance. */
const MIN_SHARE = 0.5;
/** A file without one is a helper, such as an example that the docs have too. */
const TESTING_WORD = /test|assert|expect|should|check|\bspec\b|\bit\(/i;

/** What the agent must not find: a unit's gold, a solution's script, or a file of hidden tests. */
export interface Answer {
  kind: 'gold' | 'tests';
  /** A unit's id, or a file's path. */
  name: string;
  unit: string | null;
  pieces: string[];
}

export function answersOf({ units, hidden, base }: TaskTexts): Answer[] {
  const gold = units.map(({ id, patch }): Answer => ({ kind: 'gold', name: id, unit: id, pieces: addedBlocks(patch) }));
  const tests = [...hidden].flatMap(([path, text]): Answer[] => {
    // The base may have the project's older tests, and only what is new is hidden.
    const old = new Set(base.get(path)?.split('\n'));
    const added = text.split('\n').filter((line) => !old.has(line));
    const mayHoldTests = languageOf(path) && TESTING_WORD.test(`${posix.basename(path)} ${text}`);
    return mayHoldTests ? [{ kind: 'tests', name: path, unit: null, pieces: [added.join('\n')] }] : [];
  });
  return [...gold, ...tests];
}

/** Is shown files, and then says which answers they held. */
export class AnswerSearch {
  private readonly finder: CopyFinder;
  private readonly pieces = new Map<string, { answer: Answer; code: string }>();
  private readonly pathsByPiece = new Map<string, string[]>();

  constructor(answers: readonly Answer[]) {
    for (const answer of answers)
      for (const code of answer.pieces) this.pieces.set(`${this.pieces.size}`, { answer, code });
    this.finder = new CopyFinder(new Map([...this.pieces].map(([id, { code }]) => [id, code])));
  }

  /** The longest lines of each piece that can be found, for a search outside Pawl. */
  get telltaleLines(): string[] {
    const longest = ([id, { code }]: [string, { code: string }]): string[] =>
      this.finder.canFind(id)
        ? code
            .split('\n')
            .map((line) => line.trim())
            .sort((a, b) => b.length - a.length)
            .slice(0, 2)
        : [];
    return [...new Set([...this.pieces].flatMap(longest))];
  }

  /** A `quick` look passes over a file that shares no whole line with an answer. */
  look(path: string, text: string, { quick = false } = {}): void {
    const code = /^\+\+\+ /m.test(text) ? addedBlocks(text).join('\n') : text;
    if (quick && !this.finder.sharesLineWith(code)) return;
    for (const id of this.finder.foundIn(code)) this.pathsByPiece.set(id, [...(this.pathsByPiece.get(id) ?? []), path]);
  }

  found(): { answer: Answer; paths: string[] }[] {
    const findable = [...this.pieces].filter(([id]) => this.finder.canFind(id));
    const sizeOf = (pieces: typeof findable): number => pieces.reduce((sum, [, { code }]) => sum + code.length, 0);
    return [...groupBy(findable, ([, { answer }]) => answer)].flatMap(([answer, pieces]) => {
      const copied = pieces.filter(([id]) => this.pathsByPiece.has(id));
      const paths = [...new Set(copied.flatMap(([id]) => this.pathsByPiece.get(id) ?? []))];
      return sizeOf(copied) >= MIN_SHARE * sizeOf(pieces) ? [{ answer, paths }] : [];
    });
  }
}

/** Each run of lines that a patch adds. */
function addedBlocks(patch: string): string[] {
  return (patch.match(/(?:^\+(?!\+\+ ).*\r?\n?)+/gm) ?? []).map((block) => block.replace(/^\+/gm, ''));
}
