import { stripColour } from './lines.js';

export const SEPARATOR = ' > ';
export const UNNAMED = '(unnamed)';
const MAX_NAME = 500;
/** Cleaning shortens a name, so it starts from more than it may keep. */
const MAX_RAW_NAME = 4 * MAX_NAME;

const AMOUNT_OF_TIME = String.raw`\d{1,12}(?:\.\d{1,12})? ?(?:[nuµm]?s|secs?|(?:milli)?seconds)`;
const BRACKETED_DURATION = new RegExp(String.raw` ?\(${AMOUNT_OF_TIME}\)| \[${AMOUNT_OF_TIME}\]`, 'g');
const MEASURED_DURATION = new RegExp(String.raw`\b(in|took) ${AMOUNT_OF_TIME}\b`, 'g');
const PATH_CHARACTER = String.raw`[\w.@+~-]`;

export function joinNames(...parts: string[]): string {
  return parts
    .filter((part) => part !== '')
    .map((part) => part.slice(0, MAX_RAW_NAME))
    .join(SEPARATOR)
    .slice(0, MAX_RAW_NAME);
}

/** What the names of the tests under these headings start with. */
export function under(...headings: string[]): string {
  const heading = joinNames(...headings);
  return heading === '' ? '' : heading + SEPARATOR;
}

/** Whether a JavaScript runner means a file by this name, and not a test. */
export function isScriptPath(name: string): boolean {
  if (!/\.[cm]?[jt]sx?$/.test(name)) return false;
  return name.startsWith('/') || !name.includes(' ') || /\.(?:test|spec)\.\w+$/.test(name);
}

/** Tells repeats apart: `name`, `name #2`, `name #3`. */
export class Numbering {
  private readonly uses = new Map<string, number>();

  next(name: string): string {
    let count = this.uses.get(name) ?? 0;
    let numbered = name;
    while (this.uses.has(numbered)) numbered = `${name} #${++count}`;
    this.uses.set(numbered, 1).set(name, Math.max(count, 1));
    return numbered;
  }
}

function folderPattern(folder: string, rest: string): RegExp {
  const literal = folder.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  // Go writes a space in a name as `_`, so a path may well follow one.
  return new RegExp(`(?<![A-Za-z0-9.])${literal}(?!${PATH_CHARACTER})${rest}`, 'g');
}

/** Makes a function that takes out of a name whatever differs between two runs of the same test. */
export function nameCleaner([workspace, tmp, ...others]: string[]): (name: string) => string {
  // All of a temporary path goes, since any part of it may be random.
  const wholePath = `(?:/${PATH_CHARACTER}*)*`;
  const masks = [
    { root: workspace, rest: '/', mask: '' },
    { root: workspace, rest: '', mask: '.' },
    ...[tmp, '/tmp', '/var/tmp'].map((root) => ({ root, rest: wholePath, mask: '<tmp>' })),
    ...others.map((root) => ({ root, rest: '', mask: '~' })),
  ]
    .map(({ root = '', ...how }) => ({ folder: root.replace(/\/$/, ''), ...how }))
    .filter(({ folder }) => folder !== '')
    .sort((a, b) => b.folder.length - a.folder.length)
    .map(({ folder, rest, mask }) => ({ pattern: folderPattern(folder, rest), mask }));

  return (name) =>
    masks
      .reduce((text, { pattern, mask }) => text.replace(pattern, mask), stripColour(name.slice(0, MAX_RAW_NAME)))
      .replace(/\p{Cc}/gu, ' ')
      .replace(BRACKETED_DURATION, '')
      .replace(MEASURED_DURATION, '$1 <time>')
      .slice(0, MAX_NAME);
}
