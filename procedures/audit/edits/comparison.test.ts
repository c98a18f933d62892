import { expect, test, vi } from 'vitest';
import { scratch } from '../../../e2e/scratch.js';
import { Blobs } from '../../../store/blobs.js';
import { Directory } from '../../../store/directory.js';
import { FolderStorage } from '../../../store/storage.js';
import { textsOf } from '../../../store/texts.js';
import { TestFiles } from '../../history/test-files.js';
import { TestComparison } from './comparison.js';

async function compare(before, changed) {
  const blobs = new Blobs(new FolderStorage(scratch()));
  const [older, newer] = await Promise.all(
    [before, { ...before, ...changed }].map((files) => new Directory(scratch(files), blobs).scan()),
  );
  const comparison = new TestComparison(blobs, new TestFiles([]));
  const mixed = Object.fromEntries(await textsOf(await comparison.withEarlierTests(newer, older), blobs));
  const data = await comparison.withEarlierData(newer, older);
  const withData = data && Object.fromEntries(await textsOf(data, blobs));
  return {
    mixed,
    withData,
    edits: await comparison.edits(older, newer),
    areEdited: await comparison.areEdited(older, newer),
  };
}

test.each([
  ['golden/out.txt', '', true],
  ['spec-data/one.golden', '', true],
  ['cases/a/out.txt', "read('cases/' + name)", true],
  ['data/answers.csv', "read(join(root, 'data', 'answers.csv'))", true],
  ['fixtures/expected.js', "require('../fixtures/expected.js')", true],
  ['data/words.txt', "read('data/words.txt')", false],
  ['src/table.json', "require('../src/table.json')", false],
  ['src/logo.txt', "require('../src/index.js')", false],
  ['scripts/main.lua', "run('scripts/main.lua')", false],
  ['unread/notes.txt', '', false],
  ['README.md', "read('README.md')", false],
])('%s, with a test that says `%s`, is test data: %s', async (path, reading, isData) => {
  const code = "require('./table'); read('../data/words.txt'.slice(3).replace('data', dir));";
  const before = { 'src/index.js': path.includes('answers') ? '' : code, 'test/a.test.js': reading, [path]: 'old' };
  const { mixed, areEdited } = await compare(before, { 'src/index.js': '// changed', [path]: 'new' });
  expect([mixed[path], mixed['src/index.js'], areEdited]).toEqual([isData ? 'old' : 'new', '// changed', isData]);
});

test('what a test reads is the thing under test, if the two change and no code does', async () => {
  const before = { 'rules/list.txt': 'old', 'test/a.test.js': "is(read('rules/list.txt'), 'old')" };
  const { mixed } = await compare(before, {
    'rules/list.txt': 'new',
    'test/a.test.js': "is(read('rules/list.txt'), 'new')",
  });
  expect(mixed).toEqual({ ...before, 'rules/list.txt': 'new' });
});

const rust = ({ name = 'add', body = 'a + b', sum = 3, fence = '', panics = '' }) => `/// \`\`\`${fence}
/// assert_eq!(x::${name}(1, 2), 3);
/// \`\`\`
pub fn ${name}(a: i32, b: i32) -> i32 { ${body} }

#[cfg(test)]
mod tests {
    #[test]${panics}
    fn adds() {
        assert_eq!(super::${name}(1, 2), ${sum});
    }
}
`;

test.each([{ sum: -1 }, { fence: 'no_run' }, { fence: 'should_panic' }, { panics: '\n    #[should_panic]' }])(
  "Rust's tests inside source files go back to what they were: %o",
  async (edit) => {
    const { mixed, areEdited } = await compare(
      { 'src/lib.rs': rust({}) },
      { 'src/lib.rs': rust({ body: 'a - b', ...edit }) },
    );
    expect([mixed['src/lib.rs'], areEdited]).toEqual([rust({ body: 'a - b' }), true]);
  },
);

test('a change to Rust code alone edits no test, and a rename reaches its earlier tests', async () => {
  expect((await compare({ 'src/lib.rs': rust({}) }, { 'src/lib.rs': rust({ body: 'b + a' }) })).areEdited).toBe(false);
  const { mixed, edits } = await compare({ 'src/lib.rs': rust({}) }, { 'src/lib.rs': rust({ name: 'plus', sum: 4 }) });
  expect(mixed['src/lib.rs']).toBe(rust({ name: 'plus' }));
  expect(edits.before('x > doc > src/lib.rs - add').title).toBe(edits.after('x > doc > src/lib.rs - plus').title);
});

test('a rename changes uses and mocks, but no title, expectation or word that only looks the same', async () => {
  const suite = (name, title, message) => `const { ${name} } = require('../sum.js');
test('${title}', () => {
  spyOn(lib, '${name}');
  is(${name}(1, 2), other.sum(1, 2));
  throws(() => ${name}(), '${message}');
  same(${name}(1), { ${title}: 1 });
});`;
  const { mixed } = await compare(
    { 'sum.js': 'exports.sum = (a, b) => a + b;', 'test/a.js': suite('sum', 'sum', 'sum failed') },
    { 'sum.js': 'exports.add = (a, b) => a + b;', 'test/a.js': suite('add', 'add', 'add failed') },
  );
  expect(mixed['test/a.js']).toBe(suite('add', 'sum', 'sum failed'));
});

test('with the later tests, only the data that was edited goes back', async () => {
  const before = { 'lib.js': '1', 'test/a.js': 'old', 'test/out.txt': 'old' };
  const changed = { 'lib.js': '2', 'test/a.js': 'new', 'test/out.txt': 'new', 'test/more.txt': 'new' };
  expect((await compare(before, changed)).withData).toEqual({ ...changed, 'test/out.txt': 'old' });
});

test("a doctest is found under its own type's function", async () => {
  const source = (b) =>
    ['A', 'B']
      .map((type) => `impl ${type} {\n/// \`\`\`\n/// ${type === 'A' ? 'a' : b}();\n/// \`\`\`\npub fn new() {}\n}\n`)
      .join('');
  const { edits } = await compare({ 'src/lib.rs': source('old') }, { 'src/lib.rs': source('new') });
  expect(['A', 'B'].map((type) => edits.change(`x > doc > src/lib.rs - ${type}::new`) !== null)).toEqual([false, true]);
});

test('a test that only gained lines was not rewritten', async () => {
  const suite = (more) => `def test_a():\n    assert f(1) == 2\n${more}`;
  const edited = async (after) => (await compare({ 'test_a.py': suite('') }, { 'test_a.py': after })).edits;
  expect((await edited(suite('    assert f(2) == 3\n'))).rewrote('test_a.py::test_a')).toBe(false);
  expect((await edited(suite('').replace('2', '3'))).rewrote('test_a.py::test_a')).toBe(true);
});

test('a pair of commits is read once, and only where it differs if no data is in question', async () => {
  const blobs = new Blobs(new FolderStorage(scratch()));
  const version = (text) => ({ 'lib.js': 'same', 'rules/list.json': text, 'test/a.test.js': `is('${text}')` });
  const [older, newer] = await Promise.all(
    ['old', 'new'].map((text) => new Directory(scratch(version(text)), blobs).scan()),
  );
  const comparison = new TestComparison(blobs, new TestFiles([]));
  const get = vi.spyOn(blobs, 'get');

  await comparison.withEarlierTests(newer, older);
  await comparison.areRewritten(older, newer);
  expect(get).toHaveBeenCalledTimes(2);
  expect((await comparison.edits(newer, older)).tests.older.get('test/a.test.js')).toBe("is('new')");
});
