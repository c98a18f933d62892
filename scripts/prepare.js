// npm runs this when it installs in a checkout, packs one, or installs from a git URL.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// With --global, npm builds a folder or a git URL without installing what the build needs.
if (process.env.npm_config_global === 'true' && !existsSync('node_modules/typescript')) {
  console.error('npm cannot build Pawl during a global install. Pack it first, from the same URL or folder:');
  console.error('  npm install --global "./$(npm pack --silent URL)"');
  process.exit(1);
}
// Standard output is left to `npm pack`, which prints the tarball's name there.
execSync('npm run build', { stdio: ['ignore', process.stderr, process.stderr] });
await import('./trim-package.js');
