import type { CutFile } from './cut-file.js';

/** A part of the solution that can be left out on its own. As a rule it is a function's body. */
export interface Piece {
  /** `path::name`, with a number after a repeated name. */
  id: string;
  path: string;
  name: string;
  /** Where it stands in its file. */
  position: number;
  code: string;
  /** As the source has them. Both are empty for a piece that is no function. */
  signature: string;
  doc: string;
  /** The words in its code. */
  words: ReadonlySet<string>;
  /** Whether the base shows the agent a signature for it. */
  hasStub: boolean;
}

/** Which unit's gold holds each piece, by their ids. Pieces that are not listed are the same in the base and in gold. */
export interface Owners {
  unitOf: ReadonlyMap<string, string>;
  /** These leave no stub, if that can be done. */
  helpers: ReadonlySet<string>;
}

/** A way to take pieces out of a project: by writing stubs, or by going back to a skeleton. */
export interface Cut {
  readonly pieces: readonly Piece[];
  /** The solution's file without this piece, with its lines where they were if possible. `null` if the piece is the file. */
  without(piece: Piece): string | null;
  /**
   * Whether this line runs when its file is loaded, in the project without the `probed` piece. A cut without this method
   * can keep no piece in the base.
   */
  runsAtImport?(path: string, line: number, probed: Piece): boolean;
  /** The pieces that only other pieces name, and that are therefore the agent's to design. Each has the pieces that name it. */
  helpers(needed: ReadonlySet<string>, testWords: ReadonlySet<string>): Map<string, string[]>;
  /** Whether the pieces that name this one compile only once it exists. */
  isNeededToCompile(piece: Piece): boolean;
  files(owners: Owners): CutFile[];
}

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
}

/** The name by which other code calls it. */
export function shortName({ name }: Pick<Piece, 'name'>): string {
  return wordsOf(name).at(-1) ?? name;
}

/** Gives the names in order, and numbers those that repeat. */
export function distinctNames(names: readonly string[]): string[] {
  const seen = new Map<string, number>();
  return names.map((name) => {
    const nth = (seen.get(name) ?? 0) + 1;
    seen.set(name, nth);
    return nth === 1 ? name : `${name} (${nth})`;
  });
}
