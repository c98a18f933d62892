import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { needs } from '../../e2e/needs.js';
import { archiveOf, digestOf, startRegistry } from '../../e2e/registry.js';
import { scratch } from '../../e2e/scratch.js';
import { fetchPackage } from './index.js';
import { parsePackageName } from './name.js';

const SDIST = await archiveOf({ 'my_lib-1.0/lib.py': 'one' });
const manifest = JSON.stringify({ name: 'lib', version: '1.0.0', scripts: { prepack: 'exit 1', prepare: 'exit 1' } });
const TARBALL = await archiveOf({ 'package/package.json': manifest });
const get = (source: string, cache = scratch(), expected?: string) =>
  fetchPackage(parsePackageName(source), cache, expected);

test("a source distribution comes from the index in pip's settings, whose password goes nowhere else", async (context) => {
  needs(context, 'pip', 'python3 -m pip --version');
  const files = await startRegistry();
  const index = await startRegistry();
  files.pages.set('/my_lib-1.0.tar.gz', SDIST);
  index.pages.set('/simple/my-lib/', `<a href="${files.url}/my_lib-1.0.tar.gz#sha256=${digestOf(SDIST)}">a</a>`);
  writeFileSync(index.env.PIP_CONFIG_FILE, `[global]\nindex-url = ${index.url.replace('//', '//me:pw@')}/simple\n`);
  vi.stubEnv('PIP_INDEX_URL', undefined);

  const folder = scratch();
  await (await get('pypi:My.Lib==1.0.0')).unpackInto(folder);
  expect(readFileSync(join(folder, 'lib.py'), 'utf8')).toBe('one');
  expect(index.requests.map(({ authorization }) => authorization)).toEqual([`Basic ${btoa('me:pw')}`]);
  expect(files.requests.map(({ authorization }) => authorization)).toEqual([undefined]);
});

test.for([
  ['pypi:other==1.0', 'the index has no such package'],
  ['pypi:my-lib==9', 'the index has no such version. The last that it has are 1.0, 2.0.'],
  ['pypi:my-lib==2.0', 'it has no source distribution'],
  ['pypi:my-lib==1.0', "the download does not have the index's checksum"],
  ['npm:other@1.0.0', 'the registry has no such package'],
  ['npm:lib@9.0.0', 'the registry has no such version'],
  ['npm:lib@1.0.0', "the download does not have the registry's checksum"],
])('%s is refused, since %s', async ([source, message]) => {
  const registry = await startRegistry();
  registry.addToPypi('my-lib', 'my_lib-1.0.tar.gz', SDIST, TARBALL);
  registry.addToPypi('my-lib', 'my_lib-2.0-py3-none-any.whl', SDIST);
  registry.addToNpm('lib', '1.0.0', TARBALL, SDIST);
  const cache = scratch();
  await expect(get(source, cache)).rejects.toThrow(`${source}: ${message}`);
  expect(readdirSync(cache)).toEqual([]);
});

test('a cached archive needs no registry, and a damaged one is downloaded again', async () => {
  const registry = await startRegistry();
  registry.addToNpm('lib', '1.0.0', TARBALL);
  const [cache, sha256] = [scratch(), digestOf(TARBALL)];
  writeFileSync(join(cache, `${sha256}.tgz`), 'damaged');
  expect((await get('npm:lib@1.0.0', cache, sha256)).sha256).toBe(sha256);
  registry.requests.length = 0;
  expect((await get('npm:lib@1.0.0', cache, sha256)).sha256).toBe(sha256);
  expect(registry.requests).toEqual([]);
});
