// The built-in agent runs in sandboxes that hold none of Pawl's packages, so it goes there as one file.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
await build({
  entryPoints: [inRepository('agents/tfd/main.ts')],
  outfile: inRepository('dist/agent-bundle.js'),
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  minifyWhitespace: true,
  // Bundled CommonJS packages still require Node's own modules.
  banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
  logLevel: 'warning',
});
