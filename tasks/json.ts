import { createRequire } from 'node:module';
import type * as Jsonc from 'jsonc-parser';
import type { z } from 'zod';
import { InputError } from '../dags/input-error.js';

export type Fields = Record<string, unknown>;

/** Names a line of the text, for the start of a message. */
type PlaceOf = (line: number) => string;

const LENIENT = { allowTrailingComma: true };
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
  } catch {
    throw invalidJson(text, placeOf, fix, { disallowComments: true });
  }
}

/** As `tryJson`, but comments and trailing commas are allowed. */
export function tryJsonWithComments(text: string): unknown {
  const strict = tryJson(text);
  if (strict !== undefined || !/^\s*[{[/]/.test(text)) return strict;
  const errors: Jsonc.ParseError[] = [];
  try {
    const data: unknown = jsonc().parse(text, errors, LENIENT);
    return errors.length === 0 ? data : undefined;
  } catch {
    return undefined; // The nesting overflowed the stack.
  }
}

export function parseJsonWithComments(text: string, placeOf: PlaceOf): unknown {
  const data = tryJsonWithComments(text);
  if (data === undefined) throw invalidJson(text, placeOf, USUAL_FIX, LENIENT);
  return data;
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

function jsonc(): typeof Jsonc {
  return createRequire(import.meta.url)('jsonc-parser') as typeof Jsonc;
}

function invalidJson(text: string, placeOf: PlaceOf, fix: string, options: Jsonc.ParseOptions): InputError {
  const { offset, reason } = firstFault(text, options);
  return new InputError(`${placeOf(text.slice(0, offset).split('\n').length)}: not valid JSON (${reason}). ${fix}`);
}

/** `JSON.parse` is far quicker, but often does not say where it stopped. */
function firstFault(text: string, options: Jsonc.ParseOptions): { offset: number; reason: string } {
  const { visit, printParseErrorCode } = jsonc();
  let fault = { offset: 0, reason: 'nested too deeply' };
  const onError = (code: Jsonc.ParseErrorCode, offset: number): never => {
    const reason = printParseErrorCode(code)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    fault = { offset: Math.min(offset, text.trimEnd().length), reason };
    throw new SyntaxError(reason);
  };
  try {
    visit(text, { onError }, options);
  } catch {
    // The visit ends at the first fault, or when the nesting overflows the stack.
  }
  return fault;
}
