import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../store/paths.js';

/** Where hidden folders would appear below a path that is shown. */
export function hiddenBelow(shown: string, hide: readonly string[]): string[] {
  const real = realpathSync(shown);
  const hidden = hide.filter((path) => existsSync(path)).map((path) => realpathSync(path));
  return hidden
    .filter((path) => path !== real && isWithin(path, real))
    .map((path) => join(shown, path.slice(real.length)));
}
