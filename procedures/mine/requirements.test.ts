import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromTestNames, isInformative, joinMessages, unitIds, withoutOrder } from './requirements.js';

test.each([
  ['Read 1e3 as a number (#12)', 'Read 1e3 as a number'],
  ['Step 2/5: call parse() on 127.0.0.1', 'call parse() on 127.0.0.1'],
  ['v1.2.3: keep UTF-8 and 3.14', 'keep UTF-8 and 3.14'],
  ['PROJ-7: add a flag\r\n\r\nFixes #3\r\nSigned-off-by: A <a@example.com>', 'add a flag'],
  ['Merge pull request #4 from a/b\n\nAdd a lexer', 'Add a lexer'],
  ['arg-parser: mend a1b2c3d', 'arg-parser: mend'],
  ['Add a lexer\n\n- words\n  - numbers', 'Add a lexer\n\n- words\n  - numbers'],
])('%j gives %j', (message, requirement) => {
  expect(withoutOrder(message)).toBe(requirement);
});

test('a release note or a bare merge says nothing', () => {
  const messages = ['minimist 1.2.3', 'Bump version to 2.0.0', "Merge branch 'x'", 'Add sums', '支持负数'];
  expect(messages.map((message) => isInformative(withoutOrder(message)))).toEqual([false, false, false, true, true]);
});

test("tests' titles lose their files and their numbered assertions", () => {
  const { text } = fromTestNames([
    'short -k=v > should be equal',
    'short -k=v > should be equal #2',
    'tests/a.py::test_sum',
  ]);
  expect(text).toBe('Make these behaviours work:\n- short -k=v\n- test_sum');
});

test('a title is said once', () => {
  const squashed = 'Add sums\n\n* feat: add sums.\n\n* Mend a typo\n\n* Mend a typo\n\n    add(sums)';
  expect(joinMessages([squashed, '', 'Add sums', 'Add a helper'])).toBe(
    'Add sums\n\n* Mend a typo\n\n    add(sums)\n\nAdd a helper',
  );
});

test('ids are the telling words of a title, or of a test where titles do not differ', () => {
  const units = [
    ['Return an empty string from `natural_list` for an empty list', 'a'],
    ["fix: Don't crash in Zürich", 'a'],
    ['Fix a bug', 'tests/a.py::test_sum'],
    ['Fix a bug', 'tests/a.py::test_product'],
    ['支持负数', 'tests/a.py::test_negative'],
  ];
  expect(unitIds(units.map(([title, name], at) => ({ title, tests: [name], hash: String(at) })))).toEqual([
    'return-empty-string-natural-list',
    'dont-crash-in-zurich',
    'fix-a-bug-sum',
    'fix-a-bug-product',
    'negative',
  ]);
});

test('ids are distinct words whatever the titles, and do not depend on the order', () => {
  const titles = fc.array(fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('feat: Add 2 sums', '01 add sums')));
  const property = fc.property(titles, (all) => {
    const units = all.map((title, at) => ({ title, tests: [], hash: String(at) }));
    const ids = unitIds(units);
    expect(new Set(ids).size).toBe(ids.length);
    for (const id of ids) expect(id).toMatch(/^[a-z][\w-]*$/);
    expect(unitIds(units.toReversed())).toEqual(ids.toReversed());
  });
  fc.assert(property, { seed: 7 });
});
