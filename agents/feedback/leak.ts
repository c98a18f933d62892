/** A reply that shares this many tokens in a row with a patch has copied it. */
export const LEAK_RUN = 12;
/** A rule of dashes or a row of closing brackets tells nothing. */
const MIN_WORDS = 3;

/** Words and single signs, so that layout, case and Markdown's code spans hide nothing. */
function tokensOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}_]+|[^\s`]/gu) ?? [];
}

function* runsOf(text: string): Generator<string[]> {
  const tokens = tokensOf(text);
  for (let start = 0; start + LEAK_RUN <= tokens.length; start++) yield tokens.slice(start, start + LEAK_RUN);
}

/** A patch can be copied as it stands, as the code that it leaves, or as only the lines that it adds. */
function formsOf(patch: string): string[] {
  const linesMarked = (signs: RegExp): string =>
    patch
      .split('\n')
      .flatMap((line) => (signs.test(line) ? [line.slice(1)] : []))
      .join('\n');
  return [patch, linesMarked(/^[+ ]/), linesMarked(/^\+/)];
}

export function leaksGold(reply: string, patches: readonly string[]): boolean {
  const isDistinctive = (run: string[]): boolean =>
    run.filter((token) => /[\p{L}\p{N}]/u.test(token)).length >= MIN_WORDS;
  const said = new Set([...runsOf(reply)].filter(isDistinctive).map((run) => run.join(' ')));
  if (said.size === 0) return false;
  for (const patch of patches) {
    for (const form of formsOf(patch)) for (const run of runsOf(form)) if (said.has(run.join(' '))) return true;
  }
  return false;
}

export function beforeFirstFence(reply: string): string {
  return reply.split(/```|~~~/, 1)[0]!.trim();
}

/** A patch without the lines that a sealed unit's patch adds, which it may have as context. */
export function withoutLinesOf(patch: string, sealed: readonly string[]): string {
  const added = new Set(
    sealed.flatMap((other) =>
      other.split('\n').flatMap((line) => (/^\+(?!\+\+ ).*\w/.test(line) ? [line.slice(1)] : [])),
    ),
  );
  return patch
    .split('\n')
    .filter((line) => !(/^[- ]/.test(line) && added.has(line.slice(1))))
    .map((line) => line.replace(/^(@@ .*? @@).*/, '$1'))
    .join('\n');
}
