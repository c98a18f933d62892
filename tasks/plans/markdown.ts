import { createRequire } from 'node:module';
import type MarkdownIt from 'markdown-it';
import { InputError } from '../../dags/input-error.js';

/** The parser skips whatever lies deeper. A list and its item are a level each. */
const MAX_LEVELS = 100;
const ITEM = /^(\s*)(?:[-*+]|\d+[.)])\s+(\[.?\]\s+)?(\S.*)/;

/** A heading, or the first line of a list item. Its text is as typed, without the marker or the checkbox. */
export type Block =
  { kind: 'heading'; text: string } | { kind: 'item'; text: string; indent: number; hasCheckbox: boolean };

/** A Markdown document's headings and list items, in order. Items in code and in quotations are left out. */
export function readBlocks(lines: string[]): Block[] {
  const Parser = createRequire(import.meta.url)('markdown-it') as typeof MarkdownIt;
  const tokens = new Parser({ maxNesting: MAX_LEVELS }).disable('inline').parse(withRegularLists(lines), {});
  if (tokens.some(({ level }) => level >= MAX_LEVELS - 1)) {
    throw new InputError('its lists or quotations nest too deeply. Flatten them.');
  }
  // In "- - a", two items start on one line, which is read once.
  const byLine = new Map<number, Block>();
  for (const [index, { type, map }] of tokens.entries()) {
    const line = map?.[0] ?? 0;
    if (byLine.has(line)) continue;
    if (type === 'heading_open') byLine.set(line, { kind: 'heading', text: tokens[index + 1]?.content ?? '' });
    const item = type === 'list_item_open' && itemOf(lines[line]);
    if (item) byLine.set(line, item);
  }
  return [...byLine.values()];
}

function itemOf(line = ''): Block | null {
  const [, indent = '', checkbox, text] = ITEM.exec(line) ?? [];
  return text ? { kind: 'item', text: text.trim(), indent: indent.length, hasCheckbox: Boolean(checkbox) } : null;
}

/**
 * Strict Markdown takes a list for prose or code if all of it is indented, if it has no-break spaces, or if it starts
 * under a line of text with a number other than 1. Its author means a list.
 */
function withRegularLists(lines: string[]): string {
  const margin = lines.reduce((least, line) => Math.min(least, ITEM.exec(line)?.[1]?.length ?? least), Infinity);
  const regular = (line: string): string =>
    line
      .replaceAll('\u00a0', ' ')
      .replace(/^\s+/, (indent) => indent.slice(margin))
      .replace(/^(\s*)\d+(?=[.)]\s)/, '$11');
  return lines.map(regular).join('\n');
}
