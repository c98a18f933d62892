export interface Splice {
  from: number;
  to: number;
  text: string;
}

/** The text with its comments and strings blanked out, so that a search finds only code, at the same offsets. */
export function withoutLiterals(text: string, literals: RegExp): string {
  return text.replace(literals, (literal) => literal.replace(/[^\n]/g, ' '));
}

/** The offset just after the first block in braces that opens at or after `from`. */
export function blockEnd(code: string, from: number): number {
  let depth = 0;
  for (let at = from; at < code.length; at++) {
    if (code[at] === '{') depth++;
    else if (code[at] === '}' && --depth === 0) return at + 1;
  }
  return code.length;
}

/** The splices must not overlap. */
export function spliced(text: string, splices: readonly Splice[]): string {
  return splices
    .toSorted((a, b) => a.from - b.from || a.to - b.to)
    .reduceRight((all, { from, to, text }) => all.slice(0, from) + text + all.slice(to), text);
}
