// A report is one file, so the page goes into it as one script and one style sheet.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
await build({
  entryPoints: [inRepository('report/page/main.tsx')],
  outdir: inRepository('dist/page'),
  bundle: true,
  minify: true,
  target: 'es2022',
  define: { 'process.env.NODE_ENV': '"production"' },
  logLevel: 'warning',
});
