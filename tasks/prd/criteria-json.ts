import { InputError } from '../../dags/input-error.js';
import { readText } from '../text-file.js';

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A file's JSON value. JSON Lines give a list. */
export async function readJsonOrLines(path: string, example: string): Promise<unknown> {
  const text = await readText(path);
  if (text.trim() === '') throw new InputError(`${path}: the file is empty. Write ${example}.`);
  const lines = text.split('\n');
  const filled = lines.filter((line) => line.trim() !== '');
  if (filled.length === 1 || !isWholeObject(filled[0]!)) return parse(text, path, null);
  return lines.flatMap((line, index) => (line.trim() === '' ? [] : [parse(line, path, index + 1)]));
}

function isWholeObject(line: string): boolean {
  try {
    return isFields(JSON.parse(line));
  } catch {
    return false;
  }
}

function parse(text: string, path: string, line: number | null): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    line ??= text.slice(0, positionOf(message, text)).split('\n').length;
    const reason = message.replace(/ (in JSON )?at position.*| is not valid JSON$/s, '').replace(/[\s\p{C}]+/gu, ' ');
    throw new InputError(`${path}:${line}: not valid JSON (${reason}). Check the commas, quotes and brackets there.`);
  }
}

/** Where V8 gives no position, it quotes the ten characters on each side of the fault. */
function positionOf(message: string, text: string): number {
  const position = /at position (\d+)/.exec(message)?.[1];
  if (position) return Number(position);
  const [, token, cut, around] = /^Unexpected token '(.)', (\.\.\.)?"(.*)"/s.exec(message) ?? [];
  if (!token || !around) return text.trimEnd().length;
  return cut ? text.indexOf(around) + 10 : around.indexOf(token);
}
