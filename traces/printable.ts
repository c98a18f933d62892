import { stripVTControlCharacters } from 'node:util';

/** Test names and logs come from untrusted code, which must not get to drive the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n]/gu, ' ');
}

/** Never leaves half of a surrogate pair, which UTF-8 cannot hold and a model's provider refuses. */
export function clipped(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function oneLine(text: string, limit = 120): string {
  return clipped(printable(text).replaceAll('\n', ' '), limit);
}

export function listed(names: readonly string[], most = 4): string {
  const shown = names
    .slice(0, most)
    .map((name) => oneLine(name, 80))
    .join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** Text that stays text in Markdown: no markup, link or mention, and no heading or list if it begins a line. */
export function inMarkdown(text: string): string {
  return oneLine(text, 1000)
    .trim()
    .replace(/[\\`*_[\]<>|&~]/g, '\\$&')
    .replace(/^#|^[+-](?= |$)|^[=-](?=[ =-]*$)|(?<=^\d+)[.)](?= |$)|(?<= )#(?=#*$)/g, '\\$&')
    .replaceAll('@', '@\u200b');
}
