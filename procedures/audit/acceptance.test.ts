import fc from 'fast-check';
import { expect, test } from 'vitest';
import { repository } from '../../e2e/history.js';
import { selectCommits } from '../../tasks/history/range.js';
import { Repository } from '../../tasks/history/repository.js';
import { trailersIn } from '../../tasks/history/trailers.js';
import { parseAcceptFile, withEntries } from './accept-file.js';
import { readTrailers } from './acceptance.js';

test('a trailer accepts a test, a kind or its commit, and behind a merge only a test', async () => {
  const { path, commit, git } = repository();
  commit('Start\n\nPawl-Accept: before the range');
  git('checkout', '-qb', 'side');
  commit('Hidden\n\nPawl-Accept: adds\nPawl-Accept: all of it');
  git('checkout', '-q', 'main');
  const own = commit(
    'Meant\n\nPawl-Accept: this is prose, and no trailer\n\nMore.\n\npawl-accept: Dropped\nPawl-Accept: a new API',
  );
  git('merge', '-q', '--no-commit', 'side');
  const merge = commit('Merge');
  const opened = await Repository.open(path);
  const trailers = await trailersIn(opened, (await selectCommits(opened, {})).commits, 'Pawl-Accept');
  const read = (trustsTrailers) =>
    readTrailers({ trailers, trustsTrailers }, (name) => name === 'adds').map((each) => [each.commit, each.accepts]);
  expect(read(true)).toEqual([
    [own, 'kind'],
    [own, 'commit'],
    [merge, 'test'],
    [merge, 'nothing'],
  ]);
  expect(read(false).map(([, accepts]) => accepts)).toEqual(Array(4).fill('nothing'));
});

test('entries are added to an accept file once, and what it held stays', () => {
  const entry = fc.record({
    test: fc.stringMatching(/^[a-z#:'-][a-z #:'-]{0,8}[a-z]$/),
    kind: fc.constantFrom('broke', 'weakened'),
  });
  const start = fc.constantFrom('', '# Ours.\n- old # meant\n', '["old"]', 'old');
  fc.assert(
    fc.property(start, fc.uniqueArray(entry, { selector: (own) => JSON.stringify(own) }), (text, entries) => {
      const after = withEntries('a.yaml', text, entries);
      expect(parseAcceptFile('a.yaml', after)).toEqual([...parseAcceptFile('a.yaml', text), ...entries]);
      expect(withEntries('a.yaml', after, entries)).toBe(after);
      expect(after.includes('# meant')).toBe(text.includes('# meant'));
    }),
    { seed: 19 },
  );
});

test('an accept file with Windows line ends keeps them, and its comments', () => {
  const text = '# Ours.\r\n\r\n- old # meant\r\n';
  expect(withEntries('a.yaml', text, [{ test: 'new' }])).toBe(`${text}- test: new\r\n`);
});

test('an accept file of many blank lines is added to at once', () => {
  const after = withEntries('a.yaml', '\n'.repeat(100), [{ test: 'new' }]);
  expect(parseAcceptFile('a.yaml', after)).toEqual([{ test: 'new' }]);
});
