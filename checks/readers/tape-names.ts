import type { TapPoint } from './tap-syntax.js';

const MATCH_MESSAGE = /^The input (?:matched|did not match|was expected to not match) the regular expression /;
const ERROR_MESSAGE = /^\w*Error(?: \[\w+\])?(?::|$)/;

/**
 * Without a message, tape names `t.error`, `t.match` and `t.doesNotMatch` after the value that they were given.
 * This is the name that such an assertion keeps whether it passes or fails.
 */
export function steadyName({ name, dashed, details }: TapPoint): string {
  if (dashed) return name;
  const isErrorCheck = details.operator === 'error' && ERROR_MESSAGE.test(name);
  if (isErrorCheck || name === 'null' || name === 'undefined') return '(no error)';

  const message = MATCH_MESSAGE.exec(name)?.[0];
  return message === undefined ? name : `(pattern) ${name.slice(message.length).split('. Input: ', 1).join('')}`;
}
