/** What an item's own words say of its id and its state. */

/** Patterns look no further into a line, so that none is slow on a huge one. */
export const LONGEST_LINE = 2000;
const WORD_ID =
  /^(?:(?:sub-?)?task|(?:user )?story|step|ticket|issue|item|unit|phase|milestone) ?#?([a-z]{0,5}-?\d+(?:[.-]\d+)*[a-z]?|[A-Z](?= ?[:.)—–-]))(?![\w-])/i;
const LETTER_ID =
  /^\[?([Tt]\d+(?:\.\d+)*[a-z]?|[A-Z]{1,8}(?:-[A-Z]{1,8})?-\d+(?:\.\d+)*[a-z]?|[A-Z]{1,4}\d+(?:\.\d+)*[a-z]?(?=\]| ?[:.)—–] | - )|(?:task|bd)-\d+(?:\.\d+)*)(?![\w-])\]?/;
const NUMBER_ID = /^#?(\d+(?:\.\d+)+[a-z]?(?=[.:)]? )|\d+[a-z]?(?=[.:)] )|(?<=#)\d+(?= ))/;
const DONE =
  /^(?:\[x\]|[✅✔✓☑]|(?:x|yes|true|done|closed|completed?|finished|merged|resolved|cancell?ed|skipped|won'?t ?(?:do|fix))\b)/iu;

export interface Named {
  id: string | null;
  /** `word` is "Task 3", `letters` is "T003" and `number` is "3.1". */
  style: 'word' | 'letters' | 'number' | null;
  title: string;
}

/** A line without its emphasis, code marks and link targets. */
export function plainLine(line: string): string {
  return line
    .slice(0, LONGEST_LINE)
    .replace(/\[([^[\]]{1,200})\]\([^()]{0,300}\)/g, '$1')
    .replace(/\*\*|~~|`|(?<!\S)__(?=\S+ )|(?<![^\s(])[*_](?=[^\s*_.])|(?<=[^\s*_])[*_](?![^\s.,:)])/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** A plain line without its bullet, quotation mark or checkbox. */
export function bareLine(line: string): string {
  return plainLine(line).replace(/^(?:> ?|#+ |[-*+] |\d+[.)] |\[.?\]\*? ){1,5}/, '');
}

export function splitId(typed: string): Named {
  const line = plainLine(typed).replace(/^[\p{Extended_Pictographic}\ufe0f ]{1,8}/u, '');
  for (const [style, pattern] of [
    ['word', WORD_ID],
    ['letters', LETTER_ID],
    ['number', NUMBER_ID],
  ] as const) {
    const found = pattern.exec(line);
    if (!found) continue;
    const title = line.slice(found[0].length).replace(/^[ :.)—–-]+/, '');
    return { id: found[1]!.replace(/^t(?=\d)/, 'T'), style, title };
  }
  return { id: null, style: null, title: line };
}

/** A title without its tags, its dependencies and its command. */
export function shortTitle(title: string): string {
  const short = title
    .replace(/\[(?:P|US\d+)\] ?/gi, '')
    .replace(
      / ?[([](?:depends|deps|dependenc|blocked by|blocks|after|needs|requires|verify:)[^()[\]]{0,300}[)\]]/gi,
      '',
    )
    .replace(/(?:[.,;]| [—–|-])? (?:depends on|deps:|blocked by|verify:).*/i, '');
  return short.trim() || title;
}

export function saysDone(status: string): boolean {
  return DONE.test(plainLine(status));
}
