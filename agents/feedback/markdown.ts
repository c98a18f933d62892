import { clip, LIMITS } from './size.js';

const MAX_NAME = 200;
const MAX_LINE = 600;

/** Untrusted text, as an indented block: unlike a fenced one, nothing in it can end it. */
export function quoted(text: string, limit: number): string {
  const lines = text
    .trimEnd()
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .map((line) => `    ${clip(printable(line), MAX_LINE)}`);
  return clip(lines.join('\n'), limit);
}

/** An untrusted name, as one code span. */
export function codeSpan(name: string): string {
  return `\`${clip(printable(name.replace(/\s+/g, ' ').replaceAll('`', "'")), MAX_NAME)}\``;
}

/** The heading and the advice are never cut. */
export function section(kind: keyof typeof LIMITS, heading: string, body: string, advice = ''): string {
  const [top, bottom] = [`## ${heading}\n\n`, advice && `\n\n${advice}`];
  return top + clip(body, LIMITS[kind] - top.length - bottom.length) + bottom;
}

export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

function printable(line: string): string {
  return line.replace(/(?!\t)[\p{Cc}\p{Cs}]/gu, '');
}
