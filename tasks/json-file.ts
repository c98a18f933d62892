import { InputError } from '../dags/input-error.js';
import { isJsonLines, isObject, lineIn, parseJson, parseJsonLines, type Fields } from './json.js';
import { readText } from './text-file.js';

/** A generated graph or lock may be far larger than any file that a person types. */
const MAX_MEGABYTES = 400;

export async function readJsonObject(path: string, fix?: string): Promise<Fields> {
  const data = parseJson(await readText(path, MAX_MEGABYTES), lineIn(path), fix);
  if (isObject(data)) return data;
  throw new InputError(`${path}: not a JSON object. ${fix ?? 'Write it in braces.'}`);
}

/** A file's JSON value. JSON Lines give a list. */
export async function readJsonOrLines(path: string, example: string): Promise<unknown> {
  const text = await readText(path);
  if (text.trim() === '') throw new InputError(`${path}: the file is empty. Write ${example}.`);
  return isJsonLines(text) ? parseJsonLines(text, lineIn(path)).map(({ data }) => data) : parseJson(text, lineIn(path));
}
