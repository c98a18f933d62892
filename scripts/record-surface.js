// Records what the build promises, in e2e/surface.txt. It adds, and never takes away.
import { writeFileSync } from 'node:fs';
import { builtSurface, recordedSurface, SURFACE_FILE, without } from '../e2e/surface.js';

const built = await builtSurface();
const lost = without(recordedSurface(), built);
if (lost.length > 0) {
  console.error(['These were promised, and are gone. Put them back:', ...lost].join('\n  '));
  process.exit(1);
}
writeFileSync(SURFACE_FILE, `${[...new Set(built)].sort().join('\n')}\n`);
