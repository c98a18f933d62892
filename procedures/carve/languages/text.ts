import { childrenOf } from '../../../tasks/fairness/syntax.js';
import type { SyntaxNode } from '../../../tasks/source/parse.js';
import type { Body, Span } from './language.js';

/** What every language says of a function in the same way. `after` is the end of the one before, which may share its line. */
export function describeFunction(text: string, node: SyntaxNode, after = 0): Span & { signature: string; doc: string } {
  const { startIndex: start, endIndex: end } = node;
  let statement = node;
  while (!startsLine(text, statement.startIndex) && statement.parent) statement = statement.parent;
  while (statement.parent?.parent && statement.parent.startIndex === statement.startIndex) statement = statement.parent;
  const line = lineStart(text, statement.startIndex);
  const from = Math.max(lineStart(text, start), after);
  const signature = text.slice(from, node.childForFieldName('body')?.startIndex).replace(/^[,;]/, '');
  return { start, end, signature, doc: text.slice(startWithComments(text, statement), line) };
}

/** From 1. */
export function lineAt(text: string, at: number): number {
  return text.slice(0, at).split('\n').length;
}

export function lineStart(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
}

/** The start of the next line. */
export function lineEnd(text: string, at: number): number {
  return text.indexOf('\n', at) + 1 || text.length;
}

export function indentAt(text: string, at: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, at), at))?.[0] ?? '';
}

export function startsLine(text: string, at: number): boolean {
  return text.slice(lineStart(text, at), at).trim() === '';
}

/** The body of a function in braces. `step` is one level of indentation, for a body that shows none. */
export function bracedBody(text: string, eol: string, owner: SyntaxNode, block: SyntaxNode, step: string): Body | null {
  if (childrenOf(block).every(({ type }) => type === 'comment')) return null;
  const [start, end] = [block.startIndex + 1, block.endIndex - 1];
  const close = startsLine(text, end) ? indentAt(text, end) : indentAt(text, owner.startIndex);
  const first = childrenOf(block)[0]?.startIndex ?? end;
  const isOnOwnLine = startsLine(text, first);
  const indent = isOnOwnLine ? indentAt(text, first) : close + step;
  return { start, end, open: eol, code: indent + text.slice(start, end).trim() + eol, close, indent };
}

/** A statement's lines, with the comments above it and the blank lines below. `null` if it shares a line with another. */
export function wholeLines(text: string, statement: SyntaxNode): Span | null {
  const rest = text.slice(statement.endIndex, lineEnd(text, statement.endIndex));
  if (!startsLine(text, statement.startIndex) || !/^;?\s*((#|\/\/).*\s*)?$/.test(rest)) return null;
  let end = lineEnd(text, statement.endIndex);
  while (end < text.length && text.slice(end, lineEnd(text, end)).trim() === '') end = lineEnd(text, end);
  return { start: startWithComments(text, statement), end };
}

/** The starts of the statements of one of these types, beside this one. */
export function siblingStarts(text: string, statement: SyntaxNode, types: RegExp): number[] {
  return childrenOf(statement.parent ?? statement)
    .filter((node) => types.test(node.type) && node.id !== statement.id && startsLine(text, node.startIndex))
    .filter((node) => node.previousNamedSibling?.type !== 'decorator')
    .map((node) => startWithComments(text, node));
}

export function addLines(lines: Set<number>, firstRow: number, lastRow: number): void {
  for (let row = firstRow; row <= lastRow; row++) lines.add(row + 1);
}

function startWithComments(text: string, statement: SyntaxNode): number {
  let first = statement;
  for (let above = first.previousNamedSibling; above?.type === 'comment'; above = above.previousNamedSibling) {
    // The comment that opens a file is its licence or its first line, and belongs to no function.
    const opensFile = lineStart(text, above.startIndex) === 0;
    if (opensFile || above.endPosition.row < first.startPosition.row - 1 || !startsLine(text, above.startIndex)) break;
    first = above;
  }
  return lineStart(text, first.startIndex);
}
