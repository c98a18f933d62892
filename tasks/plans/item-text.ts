/** What an item's own words say of its id, its state and the command that checks it. */

/** Patterns look no further into a line, so that none is slow on a huge one. */
const LONGEST_LINE = 2000;
const WORD_ID =
  /^(?:(?:sub-?)?task|(?:user )?story|step|ticket|issue|item|unit|phase|milestone) ?#?([a-z]{0,5}-?\d+(?:[.-]\d+)*[a-z]?|[A-Z](?= ?[:.)—–-]))(?![\w-])/i;
const LETTER_ID =
  /^\[?([Tt]\d+(?:\.\d+)*[a-z]?|[A-Z]{1,8}(?:-[A-Z]{1,8})?-\d+(?:\.\d+)*[a-z]?|[A-Z]{1,4}\d+(?:\.\d+)*[a-z]?(?=\]| ?[:.)—–] | - )|(?:task|bd)-\d+(?:\.\d+)*)(?![\w-])\]?/;
const NUMBER_ID = /^#?(\d+(?:\.\d+)+[a-z]?(?=[.:)]? )|\d+[a-z]?(?=[.:)] ))/;
const DONE =
  /^(?:\[x\]|[✅✔✓☑]|(?:x|yes|true|done|closed|completed?|finished|merged|resolved|cancell?ed|skipped|won'?t ?(?:do|fix))\b)/iu;
const VERIFY = /(?:^|[(;,.—–|-] ?|\s)(?:verify|verification|verified by|verify (?:command|with))\s?:\s*(.*)/i;
const PROGRAM =
  /^(?:\w+=\S* )*(?:\.{1,2}\/\S+|(?:npm|npx|pnpm|yarn|bunx?|deno|node|python[\d.]*|pytest|uv|poetry|tox|ruff|mypy|go|cargo|make|just|mvn|gradle|dotnet|bundle|rake|rspec|ruby|php|composer|mix|swift|ctest|cmake|sh|bash|test|grep|rg|git|curl|docker|cd|tsc|jest|vitest|eslint|diff|ls|true|false|exit|\[|!)(?= |$))/;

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

/** The command that a value holds, if it clearly is one. "Verify: the page loads" is for a person. */
export function commandIn(value: string): string | null {
  const text = value.trim();
  const quoted = /^(?:run:? )?`+([^`]+)`/i.exec(text)?.[1]?.trim();
  if (quoted !== undefined)
    return PROGRAM.test(quoted) || /^[\w./-]+ (?:-{1,2}\w|(?:test|check|run)\b)|^[\w./-]+\.sh\b/.test(quoted)
      ? quoted
      : null;
  const isProse = / (?:the|that|is|are|should|sure|passes|pass|succeeds|shows|returns|works|to|and) /.test(
    `${text.replace(/"[^"]*"|'[^']*'/g, '')} `.replace(/\. $/, ' '),
  );
  return PROGRAM.test(text) && !isProse && !text.includes('`') ? text : null;
}

/** The command after a "Verify:" label, on its line or in the bullet or fence below. */
export function verifyIn(text: string): string | null {
  if (!/verif/i.test(text)) return null;
  const lines = text.split('\n');
  for (const [at, line] of lines.entries()) {
    const value = VERIFY.exec(
      line.slice(0, LONGEST_LINE).replace(/[*_]{1,2}(verif[a-z ]{1,15}:?)[*_]{0,2}/i, '$1'),
    )?.[1];
    if (value === undefined) continue;
    const command = commandIn(value || commandBelow(lines.slice(at + 1, at + 20)));
    if (command) return command;
  }
  return null;
}

function commandBelow(lines: string[]): string {
  const [first = '', ...rest] = lines.map((line) => line.trim()).filter(Boolean);
  if (!first.startsWith('```')) return first.replace(/^[-*+] (?:\[.\] )?/, '');
  const end = rest.findIndex((line) => line.startsWith('```'));
  const commands = rest.slice(0, Math.max(end, 0)).filter((line) => !line.startsWith('#'));
  return commands.every((line) => PROGRAM.test(line) && !/\\$| #/.test(line)) ? commands.join(' && ') : '';
}
