import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../dags/input-error.js';
import { parsePlan } from './parse.js';

const SAMPLES = {
  taskMaster: [
    '{"v2": {"tasks": [{"id": 1, "subtasks": [{"id": 1}, {"id": 2, "dependencies": [1]}]}, {"id": "2", "dependencies": [1, "1.2", 9]}]}}',
    '1.1>1.2 1>2 1.2>2',
  ],
  ralph: ['{"userStories": [{"id": "b", "priority": 2}, {"id": "a", "priority": 1}]}', 'a>b'],
  beads: [
    '{"id": "a"}\n{"_type": "memory"}\n{"id": "gone", "status": "tombstone"}\n{"id": "b", "dependencies": [{"depends_on_id": "a", "type": "waits-for"}, {"depends_on_id": "gone", "type": "blocks"}]}\n{"id": "c", "dependencies": [{"depends_on_id": "a", "type": "related"}]}',
    'a>b',
  ],
  specKit: [
    '## Phase 1\n- [ ] T001 one\n- [x] T002 [P] two\n- [ ] T003 [P] three\n## Phase 2\n- [ ] T004 [P] [US1] four (depends on T001)',
    'T001>T004 T001>T002 T001>T003 T002>T004 T003>T004',
  ],
  list: ['# Plan\n1. a\n   - detail\n2. [x] b\n```\n- code\n```', 'a>b'],
  mermaid: [
    'Text.\n```mermaid\ngraph LR; a[One] & b-c("Two") -->|then| d\n  %% no\n  d -- so --> e-.->f; f --- g\n  e==>ok\n```\n- more',
    'a>d b-c>d d>e e>f e>ok',
  ],
  dot: [
    '// c\ndigraph G {\n rankdir=LR; node [shape=box]\n a [label="One"]; a -> {b "c d"} -> e:n [color=red] /* x -> y */\n subgraph s { f -> a }\n}',
    'a>b a>c d b>e c d>e f>a',
  ],
};
const edgesOf = (text) =>
  parsePlan(text)
    .edges.map((edge) => edge.join('>'))
    .join(' ');

test.each(Object.entries(SAMPLES))('%s is found by its content, however it was saved', (_, [text, edges]) => {
  expect(edgesOf(text)).toBe(edges);
  expect(edgesOf(`\uFEFF\r\n${text.replaceAll('\n', '\r\n\r\n')}\r\n`)).toBe(edges);
});

test('a plan that is cut or spliced anywhere is an InputError, or a graph whose edges join its nodes', () => {
  const sample = fc.constantFrom(...Object.values(SAMPLES).map(([text]) => text));
  const property = fc.property(
    sample,
    fc.nat(250),
    fc.string({ maxLength: 3 }),
    fc.nat(250),
    (text, cut, junk, resume) => {
      try {
        const { nodes, edges } = parsePlan(text.slice(0, cut) + junk + text.slice(cut + resume));
        return edges.flat().every((node) => nodes.includes(node));
      } catch (error) {
        return error instanceof InputError;
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

test.each([
  [
    'graph TD\n a--yes-->b\n b==so==>c\n c-.maybe.->d\n d -- use --force --> e\n e --x f --> g',
    'a>b b>c c>d d>e e>f f>g',
  ],
  ['1. a\n\n**Then**\n2. b\n3. c', 'a>b b>c'],
  ['Steps:\n    - a\n      - detail\n    - b', 'a>b'],
  ['1. a\n  - detail\n2.\u00a0b\n\n> - quoted', 'a>b'],
  ['- a\n\n````\n```\n- code\n```\n````\n- b', 'a>b'],
  ['digraph { {a -> b} -> c; c /* then */ -> subgraph s { d } [x=1][y=2] }', 'a>b a>c b>c c>d'],
  ['- a\n\n* * *\n\n- b', 'a>b'],
  ['- a\n- b\n\n```\n- [ ] T001 an example\n```', 'a>b'],
  ['```json\n{"edges": [{"from": "a", "to": "b"}]}\n```\n', 'a>b'],
  ['```md\r\n- [ ] T001 one\r\n- [ ] T002 two\r\n```\r\n', 'T001>T002'],
  ['{"userStories": [{"id": "b", "priority": "10"}, {"id": "a", "priority": "9"}]}', 'a>b'],
  ['{"id": "a"}\n{"id": "b", "dependencies": [{"depends_on_id": "a", "type": "Blocks "}]}', 'a>b'],
])('reads %j', (text, edges) => {
  expect(edgesOf(text)).toBe(edges);
});

test('a list that nests too deeply is refused, and not read in part', () => {
  expect(() => parsePlan(`${'- '.repeat(5000)}a\n- b`)).toThrow('nest too deeply');
});

test('the end of a Mermaid subgraph is no node', () => {
  expect(parsePlan('graph TD;\nsubgraph s\na-->b;\nend;').nodes).toEqual(['a', 'b']);
});
