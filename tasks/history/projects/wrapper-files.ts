import { posix } from 'node:path';
import type { ProjectFiles } from '../recipe.js';
import { textOf } from './files.js';

/** What only a shell can follow: compound commands, functions, here-documents, and the script's own name or words. */
const NOT_A_LIST =
  /(?:^|[;&|])\s*(?:(?:if|for|while|until|case|trap|source|exit|function)\s|[.({]\s|\(|\w+\s*\(\))|<<|\[\[|=\(|\$\{?[\d#?]|BASH_SOURCE|`/m;
const TO_OWN_FOLDER =
  /^cd "?\$\(dirname (?:-- )?"?(?:\$0|\$\{0\}|\$\{BASH_SOURCE(?:\[0\])?\})"?\)"?([\w./]*)"?(?: *\|\| *exit.*)?$/gm;
const MAX_VARIABLE_DEPTH = 10;

/**
 * The commands behind a shell script or a make target, as the text of a package's script. `null` if the words start
 * neither, or if it is more than a list of commands.
 */
export async function wrappedCommands(files: ProjectFiles, words: string[]): Promise<string | null> {
  const [program = '', ...rest] = /^(?:ba|z)?sh$/.test(words[0] ?? '') ? words.slice(1) : words;
  if (program === 'make') return makeCommands(await textOf(files, 'Makefile'), rest);
  const path = posix.normalize(program);
  const text = await textOf(files, path);
  if (text === '' || !(path.endsWith('.sh') || /^#!.*\b(?:ba|z)?sh\b/.test(text))) return null;
  return asList(
    text
      .replace(TO_OWN_FOLDER, (_, then: string) => {
        const folder = posix.join(posix.dirname(path), `.${then}`);
        return /^\.\/?$/.test(folder) ? '' : `cd ${folder}`;
      })
      .replace(/"?\$\{?[@*]\}?"?/g, () => rest.join(' ')),
  );
}

function asList(script: string): string | null {
  const list = script.replaceAll('\\\n', ' ').replace(/^\s*(?:#|set [-+]).*$| #[^'"\n]*$/gm, '');
  return NOT_A_LIST.test(list) ? null : list;
}

function makeCommands(makefile: string, words: string[]): string | null {
  const text = makefile.replace(/\\\n\s*/g, ' ');
  const targets = words.filter((word) => !/^(?:-s|--silent)$/.test(word));
  if (targets.length === 0 || /^(?:-?include|ifn?(?:eq|def)|export)\b/m.test(text)) return null;

  const variables = new Map([['MAKE', 'make']]);
  for (const [, name = '', sign, value = ''] of text.matchAll(/^(\w+) *([:?+]?)= *([^#\n]*)/gm))
    variables.set(name, `${sign === '+' ? `${variables.get(name) ?? ''} ` : ''}${value.trim()}`);
  const expand = (line: string, depth = 0): string =>
    line.replace(/\$\$|\$[({](\w+)[)}]/g, (written, name?: string) =>
      name && depth < MAX_VARIABLE_DEPTH && !/^(?:CURDIR|PWD|PATH|HOME)$/.test(name)
        ? expand(variables.get(name) ?? '', depth + 1)
        : written,
    );
  const rules = [...text.matchAll(/^([\w./ -]+):(?!=)([^#\n]*).*((?:\n\t.*|\n(?=\n))*)/gm)];

  const seen = new Set<string>();
  const linesOf = (target: string): (string | null)[] => {
    // What installs or checks has no part in a run of the tests.
    if (seen.has(target) || /^(?:node_modules|install|deps)\b|lint|format/.test(target)) return [];
    seen.add(target);
    const own = rules.filter(([, names = '']) => names.split(' ').includes(target));
    if (own.length === 0) return [null];
    return own.flatMap(([, , needs = '', recipe = '']) => [
      ...(expand(needs).match(/\S+/g) ?? []).flatMap(linesOf),
      ...recipe.split('\n').map((line) => expand(line).replace(/^\s*[@+-]*/, '')),
    ]);
  };
  const lines = targets.flatMap(linesOf);
  // A `$` that is left is make's own, and a `cd` lasts for one line only.
  const isPlain = lines.every((line) => line !== null && !/\$|\bcd /.test(line.replaceAll('$$', '')));
  return isPlain ? asList(lines.join('\n').replaceAll('$$', () => '$')) : null;
}
