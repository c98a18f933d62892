import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { needsBubblewrap } from './needs.js';
import { inRepository } from './pawl.js';
import { scratch } from './scratch.js';

/** Packs the build as it is, and unpacks it in a project, beside links to its declared dependencies alone. */
async function install(project: string) {
  // Without its scripts, or npm would build again under the other tests.
  const { scripts, ...manifest } = JSON.parse(readFileSync(inRepository('package.json'), 'utf8'));
  expect(scripts.prepare).toBeDefined();
  await execa('node', [inRepository('scripts/trim-package.js')]);
  const source = scratch({ 'package.json': JSON.stringify(manifest) });
  for (const path of manifest.files) cpSync(inRepository(path), join(source, path), { recursive: true });
  const { stdout: tarball } = await execa('npm', ['pack', '--silent'], { cwd: source });

  const modules = join(project, 'node_modules');
  mkdirSync(join(modules, 'pawl'), { recursive: true });
  await execa('tar', ['-xf', join(source, tarball), '-C', join(modules, 'pawl'), '--strip-components=1']);
  for (const name of [...Object.keys(manifest.dependencies), '@types/node']) {
    mkdirSync(dirname(join(modules, name)), { recursive: true });
    symlinkSync(inRepository(`node_modules/${name}`), join(modules, name));
  }
  return (await execa('tar', ['-tf', join(source, tarball)])).stdout;
}

test("the packed package runs the manual's library examples, which its types accept", async (context) => {
  needsBubblewrap(context);
  const examples = [...readFileSync(inRepository('docs/project/library.md'), 'utf8').matchAll(/^```ts\n(.*?)^```/gms)];
  const program = examples.map(([, code]) => code).join('\n');
  const cwd = scratch({ 'package.json': '{"type": "module"}', 'main.ts': program, 'plan.md': '- words\n- slug\n' });
  const files = await install(cwd);
  expect(files).not.toMatch(/tsbuildinfo|dist\/.*\.test\.|cli\/main\.d\.ts/);

  const strictly = ['--strict', '--module', 'nodenext', '--target', 'es2023', '--lib', 'es2023', '--types', 'node'];
  await execa(inRepository('node_modules/.bin/tsc'), [...strictly, 'main.ts'], { cwd });
  await execa('node', ['node_modules/pawl/bin/pawl.js', 'init', 'my-task'], { cwd });
  const { stdout } = await execa('node', ['main.js'], { cwd, env: { NO_COLOR: '1' } });

  const promised = [...program.matchAll(/^console\.log.*; \/\/ (.*)$/gm)].map(([, output]) => output);
  expect(stdout.split('\n')).toEqual(promised);
});
