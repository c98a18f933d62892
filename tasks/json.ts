import type { z } from 'zod';
import { InputError } from '../dags/input-error.js';

export type Fields = Record<string, unknown>;

/** Names a line of the text, for the start of a message. */
type PlaceOf = (line: number) => string;

const USUAL_FIX = 'Check the commas, quotes and brackets there.';

export function isObject(data: unknown): data is Fields {
  return typeof data === 'object' && data !== null && !Array.isArray(data);
}

/** The value of a lower-case key, typed in any letter case. A `null` counts as absent. */
export function valueAt(data: unknown, key: string): unknown {
  if (!isObject(data)) return undefined;
  return data[key] ?? data[Object.keys(data).find((name) => name.toLowerCase() === key) ?? key] ?? undefined;
}

export function lineIn(path: string): PlaceOf {
  return (line) => `${path}:${line}`;
}

/** `undefined` if the text is not JSON. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function parseJson(text: string, placeOf: PlaceOf, fix = USUAL_FIX): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const line = text.slice(0, positionOf(message, text)).split('\n').length;
    // The parser's message quotes the text, which may hold anything.
    const reason = message.replace(/ (in JSON )?at position.*| is not valid JSON$/s, '').replace(/[\s\p{C}]+/gu, ' ');
    throw new InputError(`${placeOf(line)}: not valid JSON (${reason}). ${fix}`);
  }
}

/** Whether the first of several lines is a whole object. */
export function isJsonLines(text: string): boolean {
  const first = /^\s*(\{[^\n]*\})[^\S\n]*\n\s*\S/.exec(text)?.[1];
  return first !== undefined && tryJson(first) !== undefined;
}

/** The value on each line that is not blank. */
export function parseJsonLines(text: string, placeOf: PlaceOf, fix?: string): { data: unknown; place: string }[] {
  return text.split('\n').flatMap((line, index) => {
    const place = placeOf(index + 1);
    return line.trim() === '' ? [] : [{ data: parseJson(line, () => place, fix), place }];
  });
}

/** The data, if it fits the schema. Otherwise the error names the first field that does not, such as `units[0].id`. */
export function checked<Value>(schema: z.ZodType<Value>, data: unknown, place: string, fix: string): Value {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0]!;
  const field = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  throw new InputError(`${[place, field.replace(/^\./, ''), message].filter(Boolean).join(': ')}. ${fix}`);
}

/** Where V8 gives no position, it quotes the ten characters on each side of the fault. */
function positionOf(message: string, text: string): number {
  const position = /at position (\d+)/.exec(message)?.[1];
  if (position) return Number(position);
  const [, token, cut, around] = /^Unexpected token '(.)', (\.\.\.)?"(.*)"/s.exec(message) ?? [];
  if (!token || !around) return text.trimEnd().length;
  return cut ? text.indexOf(around) + 10 : around.indexOf(token);
}
