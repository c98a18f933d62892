import { z } from 'zod';
import { parseDuration } from './duration.js';
import { quote, suggest } from './wording.js';

const BOOLEAN_WORDS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
]);
const EMPTY = 'a value is empty. Fill it in or remove it.';
const NOT_TEXT = 'expected text, not a list or a mapping. If it is text, put quotes round it.';

export function parseBoolean(word: string): boolean | null {
  return BOOLEAN_WORDS.get(word.toLowerCase()) ?? null;
}

/** One value that is not blank, as typed. */
export const text = z
  .string({ error: ({ input }) => (input === undefined ? EMPTY : NOT_TEXT) })
  .regex(/\S/, EMPTY)
  .refine((typed) => !typed.includes('\0'), 'a value holds a NUL character. Remove it.');

/** Takes a value that has its type already, as a switch and the library's options do, or else parses text. */
export function typedOrText<Value>(type: 'number' | 'boolean', fromText: z.ZodType<Value>): z.ZodType<Value> {
  return z.transform((data, context) => {
    if (typeof data === type) return data as Value;
    const parsed = fromText.safeParse(data);
    return parsed.success ? parsed.data : refuse(context, parsed.error.issues[0]!.message);
  });
}

export const yesOrNo = typedOrText(
  'boolean',
  text.transform((typed, context) => parseBoolean(typed) ?? refuse(context, 'expected true or false.')),
);

/** A duration, as milliseconds. */
export const duration = text.transform(
  (typed, context) =>
    parseDuration(typed) ??
    refuse(context, `${quote(typed)} is not a duration of up to 10 years. Write it as 90s, 30m, 2h or 3d.`),
);

/** One of these words, in any letter case. */
export function oneOf<Word extends string>(words: readonly Word[]): z.ZodType<Word> {
  const choices = `Choose from: ${words.join(', ')}.`;
  return text.transform(
    (typed, context) =>
      words.find((word) => word.toLowerCase() === typed.toLowerCase()) ??
      refuse(context, `unknown value ${quote(typed)}. ${suggest(typed, words, choices)}`),
  );
}

/** A list, or one value that stands for a list of one. */
export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.transform((data, context) => {
    const items: unknown[] = Array.isArray(data) ? data : [data];
    return parseEach(item, items.entries(), context);
  });
}

/** A mapping whose keys the user chooses, as typed and in order. */
export function mapOf<Value>(value: z.ZodType<Value>, maxSize = Infinity): z.ZodType<Map<string, Value>> {
  return z.transform((data, context) => {
    if (!isMapping(data)) return refuse(context, 'expected a mapping. Write each entry as "name:", with no "-".');
    if (data.size > maxSize) {
      const [size, limit] = [data.size, maxSize].map((count) => count.toLocaleString('en-US'));
      return refuse(context, `${size} entries are more than the limit of ${limit}. Split them up.`);
    }
    const values = parseEach(value, data, context);
    return new Map([...data.keys()].map((key, position) => [key, values[position]!]));
  });
}

/** A mapping with these keys, in any letter case, and no others. A key with a blank value counts as absent. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const keys = Object.keys(shape);
  const keysByLowerCase = new Map(keys.map((key) => [key.toLowerCase(), key]));
  const required = keys.filter((key) => !z.safeParse(shape[key]!, undefined).success);
  const choices = `The keys here are: ${keys.join(', ')}.`;

  return z.preprocess((data = new Map(), context) => {
    if (!isMapping(data)) return refuse(context, `expected lines of the form "key: value". ${choices}`);
    const values: Record<string, unknown> = {};
    for (const [typed, value] of data) {
      const key = keysByLowerCase.get(typed.toLowerCase());
      if (!key) return refuse(context, `unknown key. ${suggest(typed, keys, choices)}`, [typed]);
      if (key in values) return refuse(context, 'duplicate key, in another letter case. Remove one.', [typed]);
      values[key] = typeof value === 'string' && value.trim() === '' ? undefined : value;
    }
    const missing = required.find((key) => values[key] === undefined);
    return missing ? refuse(context, 'missing or empty. Add it.', [missing]) : values;
  }, z.object(shape));
}

function isMapping(data: unknown): data is Map<string, unknown> {
  return data instanceof Map;
}

/** Stops at the first fault. Zod's own collections gather them all, and overflow the stack on very many. */
function parseEach<Value>(
  schema: z.ZodType<Value>,
  entries: Iterable<[PropertyKey, unknown]>,
  context: z.core.ParsePayload,
): Value[] {
  const values: Value[] = [];
  for (const [key, data] of entries) {
    const result = schema.safeParse(data);
    if (!result.success) {
      const { message, path } = result.error.issues[0]!;
      refuse(context, message, [key, ...path]);
      break;
    }
    values.push(result.data);
  }
  return values;
}

function refuse(context: z.core.ParsePayload, message: string, path: PropertyKey[] = []): never {
  context.issues.push({ code: 'custom', message, path, input: context.value });
  return z.NEVER;
}
