import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { archiveOf, digestOf, startRegistry } from '../../e2e/registry.js';
import { scratch } from '../../e2e/scratch.js';
import { buildSet } from './build.js';
import { readSets } from './sets.js';

const ARCHIVE = await archiveOf({
  'lib-1.0/lib.py': 'def double(number):\n    """Doubles a number."""\n    return number + number\n',
  'lib-1.0/tests/test_lib.py': 'from lib import double\n\ndef test_double():\n    assert double(2) == 4\n',
});
const TEST = 'tests/test_lib.py::test_double';
const UNIT = { id: 'double', needs: [], functions: ['lib.py::double'], helpers: [], tests: [TEST], guards: [] };
const RECIPE = {
  format: 1,
  domain: 'arithmetic',
  licence: 'MIT',
  source: 'pypi:lib==1.0',
  sha256: digestOf(ARCHIVE),
  commands: { setup: null, build: null, suite: 'pytest', results: 'auto', reports: [], testTimeoutMs: 60_000 },
  testFiles: [],
  removedFiles: [],
  changingNames: {},
  units: [UNIT],
};

/** Builds a set of two tasks, of which the second has these changes. */
async function build(parent: string, changes = {}) {
  (await startRegistry()).addToPypi('lib', 'lib-1.0.tar.gz', ARCHIVE);
  const [set] = await readSets(
    scratch({
      'toy/description.txt': 'Toys\n',
      'toy/a.json': JSON.stringify(RECIPE),
      'toy/b.json': JSON.stringify({ ...RECIPE, ...changes }),
    }),
  );
  await buildSet(set, join(parent, 'out'), () => undefined);
}

test('a recipe gives the same task every time, with its answer in gold and its tests hidden', async () => {
  const parent = scratch();
  await build(parent);
  const read = (path: string) => readFileSync(join(parent, 'out', path), 'utf8');
  expect(read('a/base/lib.py')).toContain('Doubles a number.');
  expect(read('a/base/lib.py')).not.toContain('number + number');
  expect(read('a/gold/double.diff')).toContain('number + number');
  expect(existsSync(join(parent, 'out/a/base/tests'))).toBe(false);
  expect(read('a/hidden/tests/test_lib.py')).toContain('test_double');
  expect(read('a/pawl.lock.json')).toBe(read('b/pawl.lock.json'));
});

test.for([
  [{ sha256: '0'.repeat(64) }, `pypi:lib==1.0: its archive has the SHA-256 checksum ${RECIPE.sha256}`],
  [{ units: [{ ...UNIT, functions: ['lib.py::triple'] }] }, 'functions that it does not have: lib.py::triple'],
  [{ source: 'lib' }, 'b.json: source: a recipe needs a package'],
])('a set with one bad recipe leaves nothing: %j', async ([changes, message]) => {
  const parent = scratch();
  await expect(build(parent, changes)).rejects.toThrow(message);
  expect(readdirSync(parent)).toEqual([]);
});
