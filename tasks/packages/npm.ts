import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { InputError } from '../../dags/input-error.js';
import { withTemporaryFolder } from '../../store/temporary-folder.js';
import { tryJson, valueAt } from '../json.js';
import { checkArchiveSize } from './limits.js';
import type { PackageName } from './name.js';

/** npm itself downloads it, since only npm knows all of its settings and tokens. It also checks the registry's checksum. */
export function downloadFromNpm({ name, version }: PackageName): Promise<Buffer> {
  return withTemporaryFolder('pawl-npm-', async (folder) => {
    const flags = ['--ignore-scripts', '--json', '--no-dry-run', `--pack-destination=${folder}`];
    const packed = await execa('npm', ['pack', `${name}@${version}`, ...flags], { reject: false, stdin: 'ignore' });
    if (packed.code === 'ENOENT') throw new Error('npm is needed to download it, and is not on PATH.');
    const [file] = await readdir(folder);
    if (packed.failed || !file) throw failureOf(valueAt(tryJson(packed.stdout), 'error'), packed.stderr);
    checkArchiveSize((await stat(join(folder, file))).size);
    return readFile(join(folder, file));
  });
}

function failureOf(error: unknown, log: string): Error {
  const summary = valueAt(error, 'summary');
  switch (valueAt(error, 'code')) {
    case 'E404':
      return new InputError('the registry has no such package. Check its name, and `npm config get registry`.');
    case 'ETARGET':
      return new InputError('the registry has no such version. `npm view NAME versions` lists them.');
    case 'EINTEGRITY':
      return new InputError("the download does not have the registry's checksum. Try again, or use another registry.");
    default:
      return new Error(`npm could not download it: ${typeof summary === 'string' ? summary : log.trim()}`);
  }
}
