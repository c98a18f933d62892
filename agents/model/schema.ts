import { z } from 'zod';
import type { Checked } from './types.js';

const MAX_ISSUES = 8;

/** What the model must write, in the draft that every provider reads. */
export function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema, ...described } = z.toJSONSchema(schema, { io: 'input', target: 'draft-7', unrepresentable: 'any' });
  return described;
}

export function checkJson(text: string): Checked<unknown> {
  try {
    return { value: JSON.parse(text) };
  } catch (error) {
    return { problem: `The JSON is malformed: ${(error as Error).message}.` };
  }
}

export function checkSchema<T>(value: unknown, schema: z.ZodType<T>): Checked<T> {
  const result = schema.safeParse(value);
  if (result.success) return { value: result.data };
  const issues = z.prettifyError({ issues: result.error.issues.slice(0, MAX_ISSUES) });
  return { problem: `The JSON does not fit the schema:\n${issues}` };
}
