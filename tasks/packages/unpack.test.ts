import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../dags/input-error.js';
import { archiveOf } from '../../e2e/registry.js';
import { scratch } from '../../e2e/scratch.js';
import { LIMITS } from './limits.js';
import { parsePackageName, showPackage } from './name.js';
import { unpack } from './unpack.js';

test('an archive loses its top folder, and keeps its links and which files are programs', async () => {
  const folder = scratch();
  const archive = await archiveOf({
    'p/src/a.py': 'one',
    'p/run': { mode: 0o4700 },
    'p/private': { mode: 0o400 },
    'p/docs/soft': { type: 'symlink', linkname: '../src/a.py' },
    'p/hard': { type: 'link', linkname: 'p/src/a.py' },
  });
  await unpack(archive, folder);
  for (const path of ['src/a.py', 'docs/soft', 'hard']) expect(readFileSync(join(folder, path), 'utf8')).toBe('one');
  expect(['run', 'private'].map((path) => statSync(join(folder, path)).mode & 0o7777)).toEqual([0o755, 0o644]);
});

test.for([
  [{ 'p/../../out': '' }, 'a path that leaves its folder'],
  [{ '/p/b': '' }, 'a path that leaves its folder'],
  [{ 'q/b': '' }, 'outside its one top folder'],
  [{ 'p/link': { type: 'symlink', linkname: '../out' } }, 'a link that may leave'],
  [{ 'p/link': { type: 'symlink', linkname: '/out' } }, 'a link that may leave'],
  [{ 'p/d/link': { type: 'symlink', linkname: 'up/../out' } }, 'a link that may leave'],
  [{ 'p/link': { type: 'link', linkname: 'p/missing' } }, 'a link that may leave'],
  [{ 'p/link': { type: 'symlink', linkname: '.' }, 'p/link/b': '' }, 'inside a link'],
  [{ 'p/pipe': { type: 'fifo' } }, 'no plain file'],
])('nothing is written of an archive with %j', async ([entries, message]) => {
  const parent = scratch({ 'one/two/kept': '' });
  await expect(unpack(await archiveOf({ 'p/a': '', ...entries }), join(parent, 'one/two'))).rejects.toThrow(message);
  expect(readdirSync(parent, { recursive: true })).toEqual(['one', 'one/two', 'one/two/kept']);
});

test('an archive that is cut short, empty or too large is refused', async () => {
  const archive = await archiveOf({ 'p/a': 'x'.repeat(5000), 'p/b': '' });
  await expect(unpack(archive.subarray(0, 40), scratch())).rejects.toThrow('not a whole .tar.gz');
  await expect(unpack(await archiveOf({}), scratch())).rejects.toThrow('is empty');
  await expect(unpack(archive, scratch(), { ...LIMITS, entries: 1 })).rejects.toThrow('more than 1 entries');
  await expect(unpack(archive, scratch(), { ...LIMITS, unpackedBytes: 1000 })).rejects.toThrow('unpacks to more');
});

test("a package's name is read with its exact version, and a folder's name is left alone", () => {
  expect(parsePackageName('PyPI:svg.path==6.3')).toEqual({ registry: 'pypi', name: 'svg.path', version: '6.3' });
  expect(parsePackageName('npm:@a/b@1.0.0-rc.1')).toEqual({ registry: 'npm', name: '@a/b', version: '1.0.0-rc.1' });
  expect(parsePackageName('./npm:qs')).toBeNull();
  for (const source of ['pypi:toolz', 'pypi:toolz>=1', 'npm:qs@latest', 'npm:qs@^6.0.0', 'npm:--force@1.0.0'])
    expect(() => parsePackageName(source)).toThrow('needs a name and an exact version');
});

test('any source is refused, or reads back as it is shown', () => {
  const words = fc.array(fc.constantFrom('a', '@', '/', '==', '1', '1.2.3', '.', '-', ' ', '\n'), { maxLength: 5 });
  const property = fc.property(fc.constantFrom('pypi:', 'npm:'), words, (prefix, rest) => {
    try {
      expect(showPackage(parsePackageName(prefix + rest.join('')))).toBe(prefix + rest.join('').trim());
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
