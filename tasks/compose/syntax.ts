/** The small languages inside a compose file's values. Each throws a `SyntaxError` that says what is wrong. */

export type Variables = ReadonlyMap<string, string>;

const REFERENCE = /\$(?:(\$)|([A-Za-z_]\w*)|\{)/g;
const BRACED = /^([A-Za-z_]\w*)(?:(:?)([-+?])(.*))?$/s;
const MAX_NESTING = 20;
const WORD = /(?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+/gs;
const QUOTING = /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/gs;

/** Fills in `$NAME` and `${NAME}`, with the `-`, `+` and `?` forms. An unknown name is empty. */
export function interpolate(text: string, variables: Variables, depth = 0): string {
  if (depth > MAX_NESTING) throw new SyntaxError('its variables are nested too deeply');
  const references = new RegExp(REFERENCE);
  let filled = '';
  let read = 0;
  for (let match = references.exec(text); match; match = references.exec(text)) {
    const [, dollar, name] = match;
    filled += text.slice(read, match.index);
    read = references.lastIndex;
    if (dollar ?? name) {
      filled += dollar ?? variables.get(name!) ?? '';
      continue;
    }
    const close = closingBrace(text, read);
    filled += expand(text.slice(read, close), variables, depth);
    read = references.lastIndex = close + 1;
  }
  return filled + text.slice(read);
}

function closingBrace(text: string, from: number): number {
  for (let index = from, open = 1; index < text.length; index++) {
    if (text[index] === '{') open++;
    else if (text[index] === '}' && --open === 0) return index;
  }
  throw new SyntaxError('a "${" is never closed');
}

function expand(braced: string, variables: Variables, depth: number): string {
  const [, name, colon, operator, other = ''] = BRACED.exec(braced) ?? [];
  if (name === undefined) throw new SyntaxError('a "${…}" names no variable. Write "$$" for a dollar sign');
  const value = variables.get(name);
  const isSet = colon ? Boolean(value) : value !== undefined;
  if (operator === '?' && !isSet) throw new SyntaxError(`it needs ${name}, and a task gets no variable of the host's`);
  if (operator === '+') return isSet ? interpolate(other, variables, depth + 1) : '';
  return isSet ? value! : interpolate(other, variables, depth + 1);
}

/** A command's words. Quotes work as in a shell, and nothing is expanded. */
export function splitWords(command: string): string[] {
  if (command.replace(WORD, '').trim() !== '') throw new SyntaxError('a quote is never closed');
  return (command.match(WORD) ?? []).map((word) =>
    word.replace(
      QUOTING,
      (_, escaped?: string, single?: string, double?: string) => escaped ?? single ?? double!.replace(/\\(.)/gs, '$1'),
    ),
  );
}

export function joinWords(words: string[]): string {
  return words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
}

/** The `NAME=value` lines of an env file. */
export function parseEnvFile(text: string, variables: Variables): Map<string, string> {
  const values = new Map<string, string>();
  const known = new Map(variables);
  const lines = /^[ \t]*(?:export +)?([\w.-]+)[ \t]*=[ \t]*(?:'([^']*)'|"((?:[^"\\]|\\.)*)"|(.*))/gm;
  for (const [, name, single, double, bare] of text.matchAll(lines)) {
    const unquoted = double?.replace(/\\(.)/g, unescape) ?? bare?.split(/\s#/)[0]!.trim();
    const value = single ?? interpolate(unquoted!, known);
    values.set(name!, value);
    known.set(name!, value);
  }
  return values;
}

function unescape(_: string, letter: string): string {
  return { n: '\n', r: '\r', t: '\t', $: '$$' }[letter] ?? letter;
}

/** The mebibytes in a size such as `512m`, `2GB` or `1048576`, rounded up. */
export function parseMegabytes(size: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])i?)?b?$/.exec(size.trim().toLowerCase()) ?? [];
  if (amount === undefined) throw new SyntaxError('it is not a size such as 512m or 2g');
  return Math.ceil(Number(amount) * 1024 ** (['', 'k', 'm', 'g', 't'].indexOf(unit) - 2));
}
