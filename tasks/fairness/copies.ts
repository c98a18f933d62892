/** A run of this many tokens is compared at a time. */
const RUN_LENGTH = 8;
/** Shorter code is too likely to be written twice by chance. */
const MIN_RUNS = 16;
const MIN_SHARE = 0.7;
const MIN_LINE_LENGTH = 24;

/** Finds copies of known code in other text, whatever their white space, quotes and semicolons. */
export class CopyFinder {
  private readonly namesByRun = new Map<string, string[]>();
  private readonly runCounts = new Map<string, number>();
  private readonly longLines = new Set<string>();

  /** Each piece of code by a name for it. */
  constructor(known: ReadonlyMap<string, string>) {
    for (const [name, code] of known) {
      const runs = runsOf(code);
      if (runs.size < MIN_RUNS) continue;
      this.runCounts.set(name, runs.size);
      for (const run of runs) if (!this.namesByRun.get(run)?.push(name)) this.namesByRun.set(run, [name]);
      for (const line of trimmedLines(code)) if (line.length >= MIN_LINE_LENGTH) this.longLines.add(line);
    }
  }

  /** How many pieces are long enough to be found. */
  get size(): number {
    return this.runCounts.size;
  }

  canFind(name: string): boolean {
    return this.runCounts.has(name);
  }

  /** The names of the pieces of which the text holds most. */
  foundIn(text: string): string[] {
    const counts = new Map<string, number>();
    for (const run of runsOf(text))
      for (const name of this.namesByRun.get(run) ?? []) counts.set(name, (counts.get(name) ?? 0) + 1);
    return [...counts]
      .filter(([name, count]) => count >= MIN_SHARE * (this.runCounts.get(name) ?? 0))
      .map(([name]) => name);
  }

  /** A quick test for searching many files: whether the text shares a whole long line with any piece. */
  sharesLineWith(text: string): boolean {
    return trimmedLines(text).some((line) => this.longLines.has(line));
  }
}

function trimmedLines(text: string): string[] {
  return text.split('\n').map((line) => line.trim());
}

function runsOf(text: string): Set<string> {
  // A source map holds its sources as JSON strings.
  const tokens = text.replace(/\\[nrt]/g, ' ').match(/[\p{L}\p{N}_$]+|[^\s\\'"`;]/gu) ?? [];
  const runs = new Set<string>();
  for (let at = 0; at + RUN_LENGTH <= tokens.length; at++) runs.add(tokens.slice(at, at + RUN_LENGTH).join(' '));
  return runs;
}
