import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { isWithin } from '../../../store/paths.js';
import { readText } from '../../../tasks/text-file.js';
import { EVALUATION } from './layout.js';

/** What is not found is taken for a missing file only if nobody would type it to a program. */
const INPUT_FILE = /^(\S+\.in|(\.\/)?evaluation\/\S+|[\w.-]*inputs?[\w./-]*\.txt)$/i;

export interface Input {
  /** What is typed to the program. */
  input: string | null;
  /** The file that should hold it, if that is not there. */
  missingInput: string | null;
}

/** Where a plan's input files may be, the likeliest first. A plan in an `evaluation/` has its fixtures beside it. */
export function inputFolders(plan: string, root: string): string[] {
  const beside = dirname(resolve(plan));
  const roots = basename(beside) === EVALUATION ? [dirname(beside), root] : [root];
  return roots.flatMap((folder) => [folder, join(folder, EVALUATION), join(folder, EVALUATION, 'inputs')]);
}

/** `test_input` is a path, or else the text itself. */
export async function readInput(written: string, folders: readonly string[]): Promise<Input> {
  if (written === '') return { input: null, missingInput: null };
  const path = written.trim().replaceAll('\\', '/');
  // A bare word, such as `exit` or `README`, is an answer even if a file has that name.
  for (const folder of /^[^\n\0]*[./][^\n\0]*$/.test(written.trim()) ? folders : []) {
    const file = await fileWithin(folder, path);
    if (file) return { input: await readText(file), missingInput: null };
  }
  if (INPUT_FILE.test(path)) return { input: null, missingInput: path };
  // Some plans escape their line ends twice.
  const input = written.includes('\n') ? written.replace(/\r\n/g, '\n') : written.replaceAll('\\n', '\n');
  return { input, missingInput: null };
}

/** A plan is untrusted, so neither `..` nor a link leads to another file of the host's. */
async function fileWithin(folder: string, path: string): Promise<string | null> {
  try {
    const file = await realpath(join(folder, path));
    const top = folder.replace(new RegExp(`/${EVALUATION}(/inputs)?$`), '');
    return isWithin(file, await realpath(top)) && (await stat(file)).isFile() ? file : null;
  } catch {
    return null;
  }
}
