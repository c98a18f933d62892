import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Program } from './agent.js';

/** A package from the user's npm registry, in `node_modules/` of the tools folder. No install script runs on the host. */
export function npmProgram(name: string, version: string): Program {
  return {
    version,
    async install(folder, { os, arch }) {
      const { execa } = await import('execa');
      await writeFile(join(folder, 'package.json'), '{ "private": true }\n');
      const platform = [`--os=${os}`, `--cpu=${arch}`, ...(os === 'linux' ? ['--libc=glibc'] : [])];
      const quiet = ['--no-audit', '--no-fund', '--no-package-lock', '--loglevel=error'];
      await execa(
        'npm',
        ['install', '--prefix', folder, '--ignore-scripts', ...platform, ...quiet, `${name}@${version}`],
        { cwd: folder },
      );
    },
  };
}
