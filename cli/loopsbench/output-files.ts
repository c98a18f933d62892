import { readFile, stat } from 'node:fs/promises';
import type { z } from 'zod';
import { InputError } from '../../dags/input-error.js';
import { explainFileError } from '../../tasks/file-error.js';

const FIX = 'Restore the file as LoopsBench wrote it.';

/** A file's text with LF line ends, or `null` if there is none. Unlike a task's files, it may be large or not UTF-8. */
export async function readOutput(path: string): Promise<string | null> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' ? null : explainFileError(path)(error),
  );
  if (!stats) return null;
  if (!stats.isFile()) throw new InputError(`${path}: not a regular file. ${FIX}`);
  const bytes = await readFile(path).catch(explainFileError(path));
  const mark = bytes.toString('hex', 0, 2);
  const encoding = mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
}

export async function readJson<Value>(path: string, schema: z.ZodType<Value>): Promise<Value | null> {
  const text = await readOutput(path);
  return text === null ? null : parse(text, schema, path);
}

export async function readJsonLines<Value>(path: string, schema: z.ZodType<Value>): Promise<Value[]> {
  const lines = (await readOutput(path))?.split('\n') ?? [];
  return lines.flatMap((line, index) => (line.trim() === '' ? [] : [parse(line, schema, `${path}:${index + 1}`)]));
}

function parse<Value>(text: string, schema: z.ZodType<Value>, place: string): Value {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${place}: not valid JSON (${(error as Error).message.replace(/\p{C}+/gu, ' ')}). ${FIX}`);
  }
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0]!;
  const field = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  throw new InputError(`${place}: ${field && `${field.replace(/^\./, '')}: `}${message}. ${FIX}`);
}
