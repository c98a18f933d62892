/** One word of `sh`, whatever the text holds. */
export function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A command line of `sh` with exactly these words. */
export function shellWords(words: readonly string[]): string {
  return words.map(shellWord).join(' ');
}

/** `--name=value`, or no word at all if there is no value. */
export function optionalFlag(name: string, value: string | null): string[] {
  return value === null ? [] : [`${name}=${value}`];
}
