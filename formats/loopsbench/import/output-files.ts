import { readFile, stat } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { z } from 'zod';
import { InputError } from '../../../dags/input-error.js';
import { explainFileError } from '../../../tasks/file-error.js';
import { checked, lineIn, parseJson, parseJsonLines } from '../../../tasks/json.js';

const FIX = 'Restore the file as LoopsBench wrote it.';

/** A file's text with LF line ends, or `null` if there is none. Unlike a task's files, it may be large or not UTF-8. */
export async function readOutputFile(path: string): Promise<string | null> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' ? null : explainFileError(path)(error),
  );
  if (!stats) return null;
  if (!stats.isFile()) throw new InputError(`${path}: not a regular file. ${FIX}`);
  const bytes = await readFile(path).catch(explainFileError(path));
  return legacyHookDecode(bytes).replace(/\r\n?/g, '\n');
}

export async function readJson<Value>(path: string, schema: z.ZodType<Value>): Promise<Value | null> {
  const text = await readOutputFile(path);
  return text === null ? null : checked(schema, parseJson(text, lineIn(path), FIX), path, FIX);
}

export async function readJsonLines<Value>(path: string, schema: z.ZodType<Value>): Promise<Value[]> {
  const lines = parseJsonLines((await readOutputFile(path)) ?? '', lineIn(path), FIX);
  return lines.map(({ data, place }) => checked(schema, data, place, FIX));
}
