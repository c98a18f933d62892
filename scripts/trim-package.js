// Keeps out of the package what dist/ holds and no user needs: the output of sources that are gone, and internal types.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const repository = fileURLToPath(new URL('..', import.meta.url));
const dist = join(repository, 'dist');

// A set is iterated as it grows.
const reachable = new Set(['index']);
for (const module of reachable) {
  const declarations = readFileSync(join(dist, `${module}.d.ts`), 'utf8');
  for (const [, path] of declarations.matchAll(/(?:from |import ?\(?)['"](\.[^'"]*)\.js['"]/g))
    reachable.add(join(dirname(module), path));
}

const compiled = readdirSync(dist, { recursive: true })
  .filter((file) => file.endsWith('.d.ts'))
  .map((file) => file.slice(0, -'.d.ts'.length));
const lines = [
  '.tsbuildinfo',
  ...compiled.filter((module) => !reachable.has(module)).map((module) => `/${module}.d.ts`),
  ...compiled.filter((module) => !existsSync(join(repository, `${module}.ts`))).map((module) => `/${module}.js`),
];
writeFileSync(join(dist, '.npmignore'), `${lines.join('\n')}\n`);
