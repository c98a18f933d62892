import type { SyntaxNode } from '../source/parse.js';
import { childrenOf, field } from './syntax.js';

const STRING =
  /^(concatenated_string|(template_|raw_|encapsed_)?string|(interpreted_|raw_|verbatim_)?string_literal|interpolated_string_expression|heredoc_body|regex)$/;
const INTERPOLATION = /^(interpolation|template_substitution)$/;
/** Where a value is filled in, by a template or by a format. */
const HOLE = /\{[^{}]*\}|%(?:\(\w+\))?[-+#0-9.]*[a-zA-Z]/;
/** The parts of a regular expression that stand for any text. */
const WILDCARD = /\\[dDwWS][*+?]*|\.[*+]\??|(?<!\\)\[[^\]]*\][*+]|\(\?[a-z]+\)|\|/;

/** The text of a string, or of a sum of strings and values, with `{name}` or `{…}` for each value. `null` for other nodes. */
export function textOf(node: SyntaxNode): string | null {
  if (!STRING.test(node.type)) {
    const terms = termsOf(node);
    const texts = terms.map((term) => (STRING.test(term.type) ? textOf(term) : null));
    return texts.some((text) => text !== null) ? terms.map((term, at) => texts[at] ?? holeFor(term)).join('') : null;
  }
  if (node.type === 'concatenated_string') return childrenOf(node).map(textOf).join('');
  if (node.type === 'regex') return field(node, 'pattern')?.text ?? '';
  let text = node.text;
  for (const child of childrenOf(node).reverse()) {
    if (!INTERPOLATION.test(child.type)) continue;
    const [start, end] = [child.startIndex - node.startIndex, child.endIndex - node.startIndex];
    text = text.slice(0, start) + holeFor(child.firstNamedChild) + text.slice(end);
  }
  return /^[a-zA-Z@$]*#*("""|'''|["'`])(.*)\1#*$/s.exec(text)?.[2] ?? text;
}

export function isSum(node: SyntaxNode | undefined): boolean {
  return !!node?.type.startsWith('binary_') && field(node ?? null, 'operator')?.type === '+';
}

function termsOf(node: SyntaxNode): SyntaxNode[] {
  const terms: SyntaxNode[] = [];
  let left: SyntaxNode | null = node;
  for (; left && isSum(left); left = field(left, 'left')) terms.unshift(field(left, 'right') ?? left);
  return left && terms.length > 0 ? [left, ...terms] : [];
}

/** An expression is part of the implementation, so only a plain name is shown. */
function holeFor(value: SyntaxNode | null): string {
  return `{${value && /^[\w.]+$/.test(value.text) ? value.text : '…'}}`;
}

/** Texts are compared by their words, so quotes, escapes and line breaks make no difference. */
export function wordsOf(text: string): string[] {
  return text.replace(/\\[nrtsb]/g, ' ').match(/\p{sc=Han}|[\p{L}\p{N}_]+/gu) ?? [];
}

/** The runs of words in gold's text that are the same whatever values are filled in. */
export function fixedRuns(text: string): string[][] {
  return runsBetween(HOLE, text);
}

/** The runs of words that a test's text or pattern spells out. */
export function spelledRuns(text: string): string[][] {
  return runsBetween(WILDCARD, text);
}

function runsBetween(separator: RegExp, text: string): string[][] {
  return text
    .split(separator)
    .map(wordsOf)
    .filter(({ length }) => length > 0);
}

/** The longest part in which two runs agree, where one holds the other or one's end is the other's start. */
export function overlapOf(a: readonly string[], b: readonly string[]): string[] {
  let longest: string[] = [];
  for (let shift = 1 - b.length; shift < a.length; shift++) {
    const [start, end] = [Math.max(0, shift), Math.min(a.length, shift + b.length)];
    let at = start;
    while (at < end && a[at] === b[at - shift]) at++;
    if (at === end && end - start > longest.length) longest = a.slice(start, end);
  }
  return longest;
}
