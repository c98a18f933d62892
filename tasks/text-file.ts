import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { InputError } from '../dags/input-error.js';
import { explainFileError } from './file-error.js';

const MAX_MEGABYTES = 20;

/** A file's text with LF line ends, from UTF-8 or from UTF-16 with a byte-order mark. */
export async function readText(path: string, maxMegabytes = MAX_MEGABYTES): Promise<string> {
  const text = decode(await readBytes(path, maxMegabytes));
  // UTF-16 without its mark, and most binary files, decode well enough but are full of NULs.
  if (text === null || text.includes('\0')) {
    throw new InputError(`${path}: not text in UTF-8, or in UTF-16 with a byte-order mark. Save it as UTF-8.`);
  }
  return text.replace(/\r\n?/g, '\n');
}

async function readBytes(path: string, maxMegabytes: number): Promise<Buffer> {
  // Without O_NONBLOCK, opening a named pipe waits for a writer.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch(explainFileError(path));
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new InputError(`${path}: not a regular file. Save the text in a file and name that.`);
    if (stats.size > maxMegabytes * 2 ** 20) {
      throw new InputError(`${path}: larger than the limit of ${maxMegabytes} MB. Shorten it.`);
    }
    return await file.readFile();
  } finally {
    await file.close();
  }
}

/** UTF-8, unless a byte-order mark says otherwise. */
export function encodingOf(bytes: Buffer): string {
  const mark = bytes.toString('hex', 0, 2);
  return mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8';
}

function decode(bytes: Buffer): string | null {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}
