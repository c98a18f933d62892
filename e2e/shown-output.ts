const COMMIT_ID = /\b[0-9a-f]{7,40}\b/g;
const DURATION = /\b\d[\d.]*(ms|s|m|h)( \d[\d.]*(s|m))*\b/g;

/** The lines of an output, without what differs from one run to the next. */
const steadyLines = (text: string): string[] =>
  text
    .replace(COMMIT_ID, 'ID')
    .replace(DURATION, 'TIME')
    .replace(/^\n+|\n+$/g, '')
    .split('\n')
    .map((line) => line.trimEnd());

const patternOf = (line: string): string =>
  line === '…' ? '(?:.*\\n)*' : `${line.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('…', '.*')}\\n`;

/** Says where the output that a page shows first differs from the printed one. CONTRIBUTING.md has the rules. */
export function firstDifference(shown: string, printed: string): string | undefined {
  const lines = steadyLines(shown);
  const text = `${steadyLines(printed).join('\n')}\n`;
  let pattern = '^';
  for (const line of lines) {
    pattern += patternOf(line);
    if (!new RegExp(pattern).test(text)) return `not printed there: ${line}`;
  }
  return new RegExp(`${pattern}$`).test(text) ? undefined : 'more was printed after the last line';
}
