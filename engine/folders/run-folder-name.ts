import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { hasCode } from '../../store/disk.js';
import { isWithin } from '../../store/paths.js';

/**
 * Makes a run's folder, by default `runs/<time>-<name>`, and never inside one of the folders to avoid.
 * Whoever makes its `trials/` owns it, so two runs at once never share one.
 */
export function claimFolder(out: string | undefined, name: string, avoid: string[], home = 'runs'): string {
  const time = new Date().toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '');
  const first = resolve(out ?? join(home, `${time}-${name.replace(/[^\w.-]+/g, '-')}`));
  const around = avoid.find((folder) => isWithin(first, folder));
  if (around) throw new InputError(`${first}: it lies in ${around}, which Pawl only reads. Choose another --out.`);

  for (let copy = 1; ; copy++) {
    const folder = copy === 1 ? first : `${first}-${copy}`;
    try {
      mkdirSync(folder, { recursive: true });
      mkdirSync(join(folder, 'trials'));
      return folder;
    } catch (error) {
      if (!hasCode(error, 'EEXIST') || !existsSync(join(folder, 'trials'))) {
        throw new InputError(
          `${folder}: a run cannot be written there (${(error as Error).message}). Choose another --out.`,
        );
      }
      if (out)
        throw new InputError(
          `${out}: it already holds a run. Choose another --out, or finish that run with \`pawl resume\`.`,
        );
    }
  }
}
