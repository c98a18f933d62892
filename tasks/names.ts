import { quote } from './wording.js';

/** File names stop at 255 bytes, and an id gets a prefix or an extension. */
const MAX_ID_BYTES = 200;
const UNSAFE_CHARACTER = /[^\w.+@,=:\P{ASCII}-]|[\p{C}\p{Z}]/u;

/** The same for any two names that a Mac takes for one file. */
export function foldName(name: string): string {
  return name.normalize('NFD').toUpperCase().toLowerCase();
}

/** Why an id cannot be a file name or an unquoted shell word, with the fix, or `null` if it can. */
export function whyUnsafe(id: string): string | null {
  if (id === '' || id === '.' || id === '..') return 'Give it a name with a letter or a digit.';
  if (id.startsWith('-')) return 'Remove the leading "-", which a command takes for an option.';
  if (Buffer.byteLength(id) > MAX_ID_BYTES) return `Shorten it to ${MAX_ID_BYTES} bytes.`;
  const character = UNSAFE_CHARACTER.exec(id)?.[0];
  return character ? `Replace ${quote(character)} with a letter, a digit, "-", "_" or ".".` : null;
}

/** A service is reached by its name. */
export function isHostName(name: string): boolean {
  return /^[a-z0-9][\w.-]{0,62}$/i.test(name);
}

/** Python takes `My_Package`, `my.package` and `my-package` for one name, of a package or of a dependency group. */
export function foldPythonName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}
