import { createRequire } from 'node:module';
import type * as Re2 from 're2js';

const require = createRequire(import.meta.url);

const WILDCARDS = new Map([
  ['**/', '(?:.*/)?'],
  ['*', '.*'],
  ['?', '.'],
]);

/**
 * Tests names against globs, in which `*` is any text and `?` is one character. A name is not a path, so `*` crosses
 * slashes, and brackets are themselves. As in gitignore, the last glob that fits decides, and `!` excludes.
 */
export function nameTest(globs: readonly string[]): (name: string) => boolean {
  const rules = globs.map((glob) => ({ excludes: glob.startsWith('!'), pattern: compile(glob.replace(/^!/, '')) }));
  return (name) => rules.findLast(({ pattern }) => pattern.testExact(name))?.excludes === false;
}

/** RE2 never backtracks, so its time is linear in the name's length. It is loaded on first use. */
function compile(glob: string): Re2.RE2JS {
  const { RE2JS } = require('re2js') as typeof Re2;
  const translate = (token: string, escaped?: string): string => WILDCARDS.get(token) ?? RE2JS.quote(escaped ?? token);
  return RE2JS.compile(glob.replace(/\*\*\/|\\(.)|./gsu, translate), RE2JS.DOTALL);
}
