import { readFile, stat } from 'node:fs/promises';
import { InputError } from '../../dags/input-error.js';
import { readText } from '../text-file.js';

/** A generated graph may be larger than any file that a person types, or saves in another encoding. */
const LARGE_BYTES = 2 ** 24;
const MAX_MEGABYTES = 400;

export async function readJsonObject(path: string): Promise<Record<string, unknown>> {
  const { size } = await stat(path);
  if (size > MAX_MEGABYTES * 2 ** 20) throw new InputError(`${path}: larger than the limit of ${MAX_MEGABYTES} MB.`);
  const data = parse(path, size > LARGE_BYTES ? await readFile(path, 'utf8') : await readText(path));
  if (isObject(data)) return data;
  throw new InputError(`${path}: expected a JSON object, in braces.`);
}

export function isObject(data: unknown): data is Record<string, unknown> {
  return typeof data === 'object' && data !== null && !Array.isArray(data);
}

/** The value of a lower-case key, typed in any letter case. A `null` counts as absent. */
export function valueAt(data: unknown, key: string): unknown {
  if (!isObject(data)) return undefined;
  return data[key] ?? data[Object.keys(data).find((name) => name.toLowerCase() === key) ?? key] ?? undefined;
}

function parse(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's message quotes the text, which may hold anything.
    throw new InputError(`${path}: not valid JSON (${(error as SyntaxError).message.replace(/\p{C}+/gu, ' ')}).`);
  }
}
