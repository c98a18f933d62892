import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sourceOf } from '../../../checks/test-source.js';
import { assertionsIn, weakeningOf } from './assertions.js';

const LANGUAGES = {
  js: (lines) => ['a.test.js', 'works', `test('works', () => {\n${lines}\n});\n`],
  mocha: (lines) => [
    'a.js',
    'the sum works well',
    `describe('the sum', () => {\n it('works well', () => {\n${lines}\n });\n});\n`,
  ],
  allman: (lines) => ['ATest.java', 'ATest > works()', `@Test\nvoid works()\n{\n${lines}\n}\n`],
  py: (lines) => ['test_a.py', 'test_a.py::test_works', `def test_works():\n${lines}\n`],
  go: (lines) => ['a_test.go', 'x > TestWorks', `func TestWorks(t *testing.T) {\n${lines}\n}\n`],
  rs: (lines) => ['lib.rs', 'x > works', `#[test]\nfn works() {\n${lines}\n}\n`],
  java: (lines) => ['ATest.java', 'ATest > works', `@Test\nvoid works() {\n${lines}\n}\n`],
};

function counts(language, before: string[], after: string[], elsewhere = '') {
  const [[path, name, older], [, , newer]] = [before, after].map((lines) =>
    LANGUAGES[language](lines.map((line) => `  ${line}`).join('\n')),
  );
  const files = { older: new Map([[path, older]]), newer: new Map([[path, newer + elsewhere]]) };
  const found = weakeningOf(sourceOf(name, files.older), sourceOf(name, files.newer), files);
  return found && [found.before, found.after];
}

const TWO = ['expect(f(1)).toBe(2);', 'expect(f(7)).toBe(8);'];

test.each([
  ['js', TWO, [TWO[0]], [2, 1]],
  ['js', TWO, [TWO[0], `// ${TWO[1]}`], [2, 1]],
  ['mocha', TWO, [TWO[0]], [2, 1]],
  ['allman', ['assertEquals(2, f(1));', 'assertEquals(8, f(7));'], ['assertEquals(2, f(1));'], [2, 1]],
  ['js', TWO, ['return;', ...TWO], [2, 0]],
  ['js', TWO, ['expect(f(1)).toBeDefined();', 'expect(true).toBe(true);'], [2, 0]],
  ['js', ["require('assert').equal(f(1), 2);"], ['f(1);'], [1, 0]],
  ['py', ['with pytest.raises(KeyError):', '  f(0)', 'assert f(1) == 2'], ['assert f(1) == 2'], [2, 1]],
  ['js', ['assert.equal(r.sum, a);', 'assert.equal(r.product, b);'], ['assert.ok(r);'], [2, 0]],
  ['py', ['self.assertEqual(f(1), 2)'], ['assert True'], [1, 0]],
  ['go', ['if f(1) != 2 { t.Fail() }', 'if f(2) != 3 { t.Fail() }'], ['if f(1) != 2 { t.Fail() }'], [2, 1]],
  ['go', ['if f(1) != 2 {', '  t.Errorf("no")', '}'], ['if f(1) != 2 {', '  t.Logf("no")', '}'], [1, 0]],
  ['rs', ['assert_eq!(f(1), 2);', 'assert!(g());'], ['assert!(g());'], [2, 1]],
  ['java', ['assertEquals(2, f(1));'], ['assertNotNull(f(1));'], [1, 0]],
])('in %s, %j is weakened by %j', (language, before, after, expected) => {
  expect(counts(language, before, after)).toEqual(expected);
});

test.each([
  ['a new layout', ['expect(f(1))', '  .toBe(2);', 'expect(', '  f(7),', ').toBe(8);'], ''],
  ['one comparison of both', ['expect([f(1), f(7)]).toEqual([2, 8]);'], ''],
  ['a loop', ['for (const [a, b] of [[1, 2], [7, 8]]) expect(f(a)).toBe(b);'], ''],
  ['a comparison beforehand', ['const same = f(1) === 2 && f(7) === 8;', 'assert.ok(same);'], ''],
  ['a helper', ['same(1, 2);', 'same(7, 8);'], 'function same(a, b) {\n  expect(f(a)).toBe(b);\n}\n'],
  ['a second test', [TWO[0]], `test('also', () => {\n  ${TWO[1]}\n});\n`],
])('%s loses no assertion', (_, after, elsewhere) => {
  expect(counts('js', TWO, after, elsewhere)).toBeNull();
});

test('only code counts, whatever comments and strings say', () => {
  const lines = fc.array(fc.constantFrom('assert(a);', '// assert(a);', 'log("assert(a)");', 'const expected = 1;'));
  fc.assert(
    fc.property(lines, (own) => {
      const found = assertionsIn({ path: 'a.js', code: own.join('\n') });
      expect(found).toEqual(own.filter((line) => line === 'assert(a);').map(() => 'assert(a)'));
    }),
    { seed: 19 },
  );
});
