import { LONGEST_LINE } from './item-text.js';

/** The command that checks an item, as its text gives it. */

const LABEL =
  /(?<![^\s([;,.—–|-])[*_]{0,2}(?:verify|verification|verified by|verify (?:command|with))[*_]{0,2}\s?:(?:[*_]{1,2}(?=\s|$))?/i;
const FILE_OR_CALL = /^[\w./-]+(?:\.\w+|\(.*\))$/;
/** Quoted text is matched so that it is passed over. */
const FIELD_PART =
  /`[^`]*`|"[^"]*"|'[^']*'|[()[\]]| [([*_]{0,2}(?:depends on|blocked by|(?:deps|requires|needs|after|blocks):)| \((?:after|needs|requires|blocks) /gi;
const PROGRAM =
  /^(?:\w+=\S* )*(?:\.{1,2}\/\S+|[\w./-]+\.sh|(?:npm|npx|pnpm|yarn|bunx?|deno|node|python[\d.]*|pytest|uv|poetry|tox|ruff|mypy|go|cargo|make|just|mvn|gradle|dotnet|bundle|rake|rspec|ruby|php|composer|mix|swift|ctest|cmake|sh|bash|test|grep|rg|git|curl|docker|cd|tsc|jest|vitest|eslint|diff|ls|true|false|exit|\[|!)(?= |$))/;

/** Parts a line into the value of its "Verify:" label and the rest. The value ends with its bracket or at the next field. */
export function splitVerify(typed: string): { value?: string; rest: string } {
  const line = typed.slice(0, LONGEST_LINE);
  const label = LABEL.exec(line);
  if (!label) return { rest: line };
  const after = line.slice(label.index + label[0].length);
  let depth = 0;
  const end = [...after.matchAll(FIELD_PART)].find(([part]) => {
    if ('(['.includes(part)) depth++;
    return part.startsWith(' ') || (')]'.includes(part) && --depth < 0);
  })?.index;
  const value = after.slice(0, end);
  const rest = line.slice(0, label.index) + after.slice(value.length);
  // Half a command must not be run.
  const isCut = end === undefined && typed.length > line.length;
  return isCut ? { rest } : { value: value.trim(), rest };
}

/** One command that passes if all of them do. */
export function allOf(commands: readonly string[]): string | null {
  if (commands.length < 2) return commands[0] ?? null;
  const enclosed = (command: string): string =>
    /[#\n]/.test(command) ? `(${command}\n)` : /;|\|\||\bcd /.test(command) ? `(${command})` : command;
  return commands.map(enclosed).join(' && ');
}

/** The command that a value holds, if it clearly is one. "Verify: the page loads" is for a person. */
export function commandIn(value: string): string | null {
  const text = value.trim();
  const spans = /^(?:run:? )?(`+[^`]+`+(?:(?:,| and| then|, then| &&) `[^`]+`)*)(.*)/i.exec(text);
  if (spans) {
    const quoted = [...spans[1]!.matchAll(/`+([^`]+)`+/g)].map(([, command]) => command!.trim());
    const isAlone = !/\w/.test(spans[2]!) && !quoted.some((each) => FILE_OR_CALL.test(each));
    return allOf(isAlone ? quoted : looksRunnable(quoted[0]!) ? quoted.filter(looksRunnable) : []);
  }
  const command = text.replace(/(?<=[\w"'])[.,;]$| [—–|·]$/, '');
  const isProse = / (?:the|that|is|are|should|sure|passes|pass|succeeds|shows|returns|works|to|and) /.test(
    `${command.replace(/"[^"]*"|'[^']*'/g, '')} `,
  );
  return PROGRAM.test(command) && !isProse && !command.includes('`') ? command : null;
}

function looksRunnable(quoted: string): boolean {
  return PROGRAM.test(quoted) || /^[\w./-]+ (?:-{1,2}\w|(?:test|check|run)\b)/.test(quoted);
}

/** The commands after each "Verify:" label, on its line or in the bullets or fence below. */
export function verifyIn(text: string): string | null {
  if (!/verif/i.test(text)) return null;
  const lines = text.split('\n');
  const commands = lines.flatMap((line, at) => {
    const { value } = splitVerify(line);
    if (value === undefined) return [];
    return value ? (commandIn(value) ?? []) : commandsBelow(lines.slice(at + 1, at + 20));
  });
  return allOf([...new Set(commands)]);
}

function commandsBelow(below: string[]): string[] {
  const lines = below.filter((line) => line.trim() !== '');
  const [first = '', ...rest] = lines.map((line) => line.trim());
  if (first.startsWith('```')) {
    const end = rest.findIndex((line) => line.startsWith('```'));
    const commands = rest.slice(0, Math.max(end, 0)).filter((line) => !line.startsWith('#'));
    const isPlain = commands.every((line) => PROGRAM.test(line) && !/\\$| #/.test(line));
    return isPlain && commands.length > 0 ? [commands.join(' && ')] : [];
  }
  const bullet = /^\s*[-*+] /.exec(lines[0] ?? '')?.[0];
  const end = bullet ? lines.findIndex((line) => !line.startsWith(bullet)) : 1;
  return lines
    .slice(0, end < 0 ? undefined : end)
    .flatMap((line) => commandIn(line.trim().replace(/^[-*+] (?:\[.\] )?/, '')) ?? []);
}
