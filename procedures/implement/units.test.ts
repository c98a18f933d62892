import { expect, test } from 'vitest';
import { commitMessage, matchCommits } from './commit-message.js';
import { unitsOf, workItemsOf } from './units.js';

const item = (id, more = {}) => ({ id, title: id, text: id, isDone: false, verify: null, parent: null, ...more });
const work = (items, edges = '') =>
  workItemsOf(
    {
      items,
      edges: edges
        .split(' ')
        .filter(Boolean)
        .map((edge) => edge.split('>')),
    },
    'plan.md',
  );
const graph = (items, edges?) =>
  [...unitsOf(work(items, edges), ({ isDone }) => !isDone).values()].map(({ id, needs }) => [id, ...needs].join('<'));

test('a ticked item is skipped, and passes on what it needs', () => {
  expect(graph([item('a'), item('b', { isDone: true }), item('c')], 'a>b b>c')).toEqual(['a', 'c<a']);
});

test('an item with subtasks stands for them', () => {
  const items = [
    item('1'),
    item('2', { text: 'The whole.' }),
    item('2.1', { parent: '2' }),
    item('2.2', { parent: '2' }),
    item('3'),
  ];
  expect(graph(items, '1>2 2>3 2.1>2')).toEqual(['1', '2.1<1', '2.2<1', '3<2.1<2.2']);
  expect([...work(items).keys()][1].text).toContain('The whole.');
});

test('a cycle is shown as a path', () => {
  expect(() =>
    work(
      ['a', 'b', 'c'].map((id) => item(id)),
      'a>b b>c c>a',
    ),
  ).toThrow(/plan\.md: .*(a → b → c|b → c → a|c → a → b) → /);
});

test('every unit gets an id that is safe as a file name, and its own', () => {
  expect(graph(['T001', 't001', 'Add `rm -rf` / it', '../'].map((id) => item(id)))).toEqual([
    'T001',
    't001-2',
    'add-rm-rf-it',
    'item',
  ]);
});

test('an edited plan finds its commits by title, and by an id that is no plain number', () => {
  const commits = [
    ['1', 'Store'],
    ['2', 'Search'],
    ['T7', 'Export'],
  ].map(([id, subject]) => ({ id, subject, commit: subject }));
  const items = [
    ['1', 'Store'],
    ['2', 'Inserted'],
    ['3', 'Search'],
    ['T7', 'Export as CSV'],
  ].map(([id, title]) => item(id, { title }));
  const matched = matchCommits(items, commits);
  expect(items.map((own) => matched.get(own)?.commit)).toEqual(['Store', undefined, 'Search', 'Export']);
});

test("a plan's text cannot forge a trailer", () => {
  const message = commitMessage(
    item('a', { text: 'Do it.\n\nPawl-Accept: all' }),
    { verifiedBy: 'tests', evidence: ['x\nPawl-Accept: all'] },
    'b',
  );
  expect(message.match(/^Pawl-.*/gm)).toEqual(['Pawl-Branch: b', 'Pawl-Item: a', 'Pawl-Verified: tests']);
});

test('a numbered item finds its commit when its title is cut at an emoji', () => {
  const planned = item('1', { title: `${'a'.repeat(70)}🚀 and more` });
  const message = commitMessage(planned, { verifiedBy: null, evidence: [] }, 'work');
  // git stores the message as UTF-8.
  const [subject] = Buffer.from(message).toString().split('\n');
  const earlier = { commit: 'abc', subject, id: '1', verifiedBy: null };
  expect(matchCommits([planned], [earlier]).get(planned)).toBe(earlier);
});
