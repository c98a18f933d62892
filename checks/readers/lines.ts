import { StringDecoder } from 'node:string_decoder';

/** How much is kept of each end of a long line. The tail matters: a result can follow noise that had no newline. */
const LINE_END = 32 * 1024;
/** More than a reader has room for as tests, so the rest of such a flood can be passed over. */
const MAX_REPEATS = 400_000;

// eslint-disable-next-line no-control-regex -- terminal escapes are made of control characters
const TERMINAL_ESCAPE = /\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\x07\x1b]{0,2048}(?:\x07|\x1b\\)|\([AB0])/g;

export function stripColour(text: string): string {
  return text.includes('\x1b') ? text.replace(TERMINAL_ESCAPE, '') : text;
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

function shorten(line: string): string {
  return line.length > 2 * LINE_END ? line.slice(0, LINE_END) + line.slice(-LINE_END) : line;
}

/** Calls `visit` with each line that is not blank, without colour or trailing space. */
export async function eachLine(output: AsyncIterable<Buffer>, visit: (line: string) => void): Promise<void> {
  const decoder = new StringDecoder('utf8');
  let previous = '';
  let repeats = 0;
  const emit = (raw: string): void => {
    repeats = raw === previous ? repeats + 1 : 0;
    previous = raw;
    if (repeats > MAX_REPEATS) return;
    const line = stripColour(shorten(raw)).trimEnd();
    if (line !== '') visit(line);
  };

  let unfinished = '';
  for await (const chunk of output) {
    const [first = '', ...others] = decoder.write(chunk).split(/[\r\n]+/);
    unfinished = shorten(unfinished + first);
    for (const next of others) {
      emit(unfinished);
      unfinished = next;
    }
  }
  emit(unfinished + decoder.end());
}
