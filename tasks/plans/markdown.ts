import { createRequire } from 'node:module';
import type MarkdownIt from 'markdown-it';
import { InputError } from '../../dags/input-error.js';

/** The parser skips whatever lies deeper. A list and its item are a level each. */
const MAX_LEVELS = 100;
const ITEM = /^(\s*)(?:[-*+]|(\d+)[.)])\s+(?:\[(.?)\]\\?\*?\s+)?(\S.*)/;

/** Lines count from 0, and `end` is the line after the last. */
export interface Span {
  start: number;
  end: number;
}

/** A heading with all that lies under it. */
export interface Section extends Span {
  text: string;
  level: number;
  parent: Section | null;
}

export interface ListItem extends Span {
  /** Its first line as typed, without the marker or the checkbox. */
  text: string;
  number: string | null;
  /** What its checkbox holds, if it has one. */
  box: string | null;
  indent: number;
  parent: ListItem | null;
}

export interface Table extends Span {
  header: string[];
  rows: { line: number; cells: string[] }[];
}

export interface Outline {
  lines: string[];
  sections: Section[];
  items: ListItem[];
  tables: Table[];
  fences: Span[];
  /** The innermost section of each line. */
  sectionAt: (Section | null)[];
}

/** A Markdown document's parts, in order. Items in code, in comments and in quotations are left out. */
export function readOutline(lines: string[]): Outline {
  const Parser = createRequire(import.meta.url)('markdown-it') as typeof MarkdownIt;
  const parser = new Parser({ maxNesting: MAX_LEVELS }).disable('inline');
  const tokens = parser.parse(withRegularLists(withoutComments(lines)), {});
  if (tokens.some(({ level }) => level >= MAX_LEVELS - 1)) {
    throw new InputError('its lists or quotations nest too deeply. Flatten them.');
  }
  const outline: Outline = { lines, sections: [], items: [], tables: [], fences: [], sectionAt: [] };
  for (const [index, { type, map }] of tokens.entries()) {
    const [start, end] = map ?? [0, 0];
    const text = tokens[index + 1]?.content ?? '';
    const table = outline.tables.at(-1);
    if (type === 'heading_open') addSection(outline, start, Number(tokens[index]!.tag.slice(1)), text);
    else if (type === 'list_item_open') addItem(outline, { start, end });
    else if (type === 'fence') outline.fences.push({ start, end });
    else if (type === 'table_open') outline.tables.push({ start, end, header: [], rows: [] });
    else if (type === 'th_open') table?.header.push(text);
    else if (type === 'tr_open' && table?.header.length) table.rows.push({ line: start, cells: [] });
    else if (type === 'td_open') table?.rows.at(-1)?.cells.push(text);
  }
  const starts = new Map(outline.sections.map((section) => [section.start, section]));
  for (const line of lines.keys()) outline.sectionAt.push(starts.get(line) ?? outline.sectionAt.at(-1) ?? null);
  return outline;
}

/** The headings above a line, from the innermost. */
export function headingsAt({ sectionAt }: Outline, line: number): Section[] {
  const headings: Section[] = [];
  for (let section = sectionAt[line]; section; section = section.parent) headings.push(section);
  return headings;
}

function addSection({ sections, lines }: Outline, start: number, level: number, text: string): void {
  let parent = sections.at(-1) ?? null;
  for (; parent && parent.level >= level; parent = parent.parent) parent.end = start;
  sections.push({ start, end: lines.length, level, text, parent });
}

/** People indent a detail by less than strict Markdown asks, so nesting goes by the indent. */
function addItem({ items, lines, sections }: Outline, span: Span): void {
  const [, margin = '', number = null, box = null, text] = ITEM.exec(lines[span.start] ?? '') ?? [];
  let parent = items.at(-1) ?? null;
  // In "- - a", two items start on one line, which is read once.
  if (!text || parent?.start === span.start) return;
  const indent = margin.replaceAll('\t', '    ').length;
  const isInside = (outer: ListItem): boolean =>
    indent >= outer.indent + 2 && outer.start > (sections.at(-1)?.start ?? -1) && outer.end >= span.start - 1;
  while (parent && !isInside(parent)) parent = parent.parent;
  for (let outer = parent; outer; outer = outer.parent) outer.end = Math.max(outer.end, span.end);
  items.push({ ...span, text: text.trim(), number, box, indent, parent });
}

/** Blanks the front matter, and the comments that start a line. */
function withoutComments(lines: string[]): string[] {
  const frontMatterEnd = lines[0] === '---' && /^[\w-]+:/.test(lines[1] ?? '') ? lines.indexOf('---', 1) : -1;
  const lastClose = lines.findLastIndex((line) => line.includes('-->'));
  let isInComment = false;
  return lines.map((line, at) => {
    const isBlanked = isInComment || (at <= lastClose && line.startsWith('<!--'));
    isInComment = isBlanked && !line.includes('-->');
    return isBlanked || at <= frontMatterEnd ? '' : line;
  });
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
