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
  // A unit may list thousands of tests by their whole names, and those are looked up.
  const whole = new Map<string, number>();
  const patterns: [position: number, pattern: Re2.RE2JS][] = [];
  for (const [position, typed] of globs.entries()) {
    const glob = typed.replace(/^!/, '');
    if (/[*?]/.test(glob.replace(/\\./gsu, ''))) patterns.push([position, compile(glob)]);
    else whole.set(glob.replace(/\\(.)/gsu, '$1'), position);
  }
  return (name) => {
    const [fitting = -1] = patterns.findLast(([, pattern]) => pattern.testExact(name)) ?? [];
    return globs[Math.max(fitting, whole.get(name) ?? -1)]?.startsWith('!') === false;
  };
}

/** A glob that matches this name and no other. */
export function exactly(name: string): string {
  return name.replace(/[\\*?]|^!/g, '\\$&');
}

/** RE2 never backtracks, so its time is linear in the name's length. It is loaded on first use. */
function compile(glob: string): Re2.RE2JS {
  const { RE2JS } = require('re2js') as typeof Re2;
  const translate = (token: string, escaped?: string): string => WILDCARDS.get(token) ?? RE2JS.quote(escaped ?? token);
  return RE2JS.compile(glob.replace(/\*\*\/|\\(.)|./gsu, translate), RE2JS.DOTALL);
}
