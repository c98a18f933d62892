import { z } from 'zod';
import { InputError } from '../../dags/input-error.js';

/** Parses a JSON file that Pawl wrote, and that someone may have edited since. */
export function parseOwnFile<Content>(schema: z.ZodType<Content>, text: string, path: string): Content {
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const fault = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    throw new InputError(`${path}: ${fault}. Restore it as Pawl wrote it.`);
  }
}
