import { isUtf8 } from 'node:buffer';
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../dags/input-error.js';
import { explainFileError } from './file-error.js';

const MAX_MEGABYTES = 20;

/** A file's text with LF line ends, from UTF-8 or from UTF-16 with a byte-order mark. */
export async function readText(path: string, maxMegabytes = MAX_MEGABYTES): Promise<string> {
  const bytes = await readBytes(path, maxMegabytes);
  const text = legacyHookDecode(bytes);
  // Binary files are full of NULs, and the decoder writes U+FFFD for bytes that it cannot read.
  if (text.includes('\0') || (text.includes('\ufffd') && !isUtf8(bytes))) {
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
