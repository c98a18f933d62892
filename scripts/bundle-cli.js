// A run loads over a thousand modules, and finding and reading them is much of its start. So the command line is
// bundled, with the packages that every run needs. The library, and the packages that few runs need, stay as they are.
import { readFile, rm } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { build } from 'esbuild';

const root = join(import.meta.dirname, '..');
const outdir = join(root, 'dist/bin');
const { dependencies } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));
const SELDOM_NEEDED = /^(@ai-sdk|@aws-sdk|@pydantic|dockerode|koffi|undici|zstddec|@temporalio\/(envconfig|testing))/;
const WORKFLOW_COMPILER = ['webpack', 'memfs', 'unionfs'];
const THREAD = 'workflow-worker-thread';
const besideWorker = (name) => `requireAt(resolveInBundle('@temporalio/worker')).resolve('${name}')`;
const BRIDGE = besideWorker('@temporalio/core-bridge');

/** Some modules find files beside themselves, and must find the same ones from the bundle. */
function relocated(code, path) {
  if (path.startsWith(join(root, 'dist/')))
    return code.replaceAll(
      'import.meta.url',
      `new URL(${JSON.stringify(relative(outdir, path))}, import.meta.url).href`,
    );
  if (path.endsWith('/@temporalio/core-bridge/common.js'))
    return code
      .replaceAll("require('./", `requireAt(${BRIDGE})('./`)
      .replaceAll('__dirname', `path.dirname(${BRIDGE})`);
  if (path.endsWith('/source-map/lib/read-wasm.js'))
    return code.replaceAll('__dirname', `path.dirname(${besideWorker('source-map/lib/read-wasm.js')})`);
  const [inWorker] = /@temporalio\/worker\/lib\/.*/.exec(path) ?? [];
  if (!inWorker) return undefined;
  return code.replace(
    /require\.resolve\('\.\/([^']+)'\)/g,
    (_, name) => `resolveInBundle('${name === THREAD ? `./${name}.js` : join(dirname(inWorker), name)}')`,
  );
}

const relocate = ({ onLoad }) =>
  onLoad({ filter: /(dist|@temporalio|source-map)\/.*\.js$/ }, async ({ path }) => ({
    contents: relocated(await readFile(path, 'utf8'), path),
  }));

/** zod's messages in other languages are half of it, and are never used. */
const englishOnly = ({ onLoad }) =>
  onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({ contents: "export { default as en } from './en.js';" }));

/** The SDK records a stack for every promise of a workflow, only to answer the query `__stack_trace`. It works without. */
const noPromiseStacks = ({ onLoad }) =>
  onLoad({ filter: /@temporalio\/worker\/lib\/workflow\/vm-shared\.js$/ }, async ({ path }) => ({
    contents: relocated(await readFile(path, 'utf8'), path).replace('this.setPromiseHook();', ''),
  }));

const options = {
  outdir,
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  minifyWhitespace: true,
  lineLimit: 200,
  external: [...Object.keys(dependencies).filter((name) => SELDOM_NEEDED.test(name)), ...WORKFLOW_COMPILER],
  banner: {
    js: `import { createRequire as requireAt } from 'node:module';
const require = requireAt(import.meta.url), resolveInBundle = require.resolve;`,
  },
  plugins: [
    { name: 'no-promise-stacks', setup: noPromiseStacks },
    { name: 'relocate', setup: relocate },
    { name: 'english-only', setup: englishOnly },
  ],
  logLevel: 'warning',
};
await rm(outdir, { recursive: true, force: true });
await Promise.all([
  build({ ...options, entryPoints: [join(root, 'dist/cli/main.js')], splitting: true }),
  build({ ...options, entryPoints: [join(root, `node_modules/@temporalio/worker/lib/workflow/${THREAD}.js`)] }),
]);
