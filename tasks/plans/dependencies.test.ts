import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePlan } from './parse.js';

const shapeOf = ({ nodes, edges }) =>
  `${nodes.length}: ${edges
    .map((edge) => edge.join('>'))
    .sort()
    .join(' ')}`;
const BOXES = '- [ ] 1. Store\n- [ ] 2. Logo\n- [ ] 3. Search\n\n';
const fenced = (text) => `\`\`\`\n${text}\n\`\`\`\n`;

/** Each writes a graph, given as the prerequisites of tasks 1, 2 and so on. */
const each = (needs, write, separator = '\n') => needs.map((own, at) => write(at + 1, own)).join(separator);
const boxes = (needs) => `${each(needs, (id) => `- [ ] ${id}. Work`)}\n\n## Dependencies\n`;
const arrows = (needs, arrow) => each(needs, (id, own) => own.map((need) => `${need} ${arrow} ${id}`).join('\n'));
const WRITERS = {
  inline: (needs) => each(needs, (id, own) => `- [ ] ${id}. Work (depends on: ${own.join(', ') || 'none'})`),
  bullets: (needs) =>
    each(
      needs,
      (id, own) => `- [ ] ${id}. Work\n  - **Blocked by:** ${own.map((need) => `#${need}`).join(' and ') || '-'}`,
    ),
  headings: (needs) =>
    each(
      needs,
      (id, own) =>
        `### Task ${id}: Work\nDependencies: ${own.map((need) => `Task ${need}`).join(', ') || 'None'}\n- [ ] Step 1: Test`,
    ),
  table: (needs) =>
    `| # | Task | Needs |\n|-|-|-|\n${each(needs, (id, own) => `| ${id} | Work | ${own.join(', ')} |`)}`,
  section: (needs) =>
    boxes(needs) + each(needs, (id, own) => (own.length > 0 ? `- Task ${id} depends on Tasks ${own.join(', ')}.` : '')),
  arrows: (needs) => boxes(needs) + arrows(needs, '→'),
  diagram: (needs) => boxes(needs) + fenced(`graph TD\n${arrows(needs, '-->')}`),
  mermaid: (needs) => `graph TD\n${each(needs, String)}\n${arrows(needs, '-->')}`,
  dot: (needs) => `digraph {\n${each(needs, String)}\n${arrows(needs, '->')}\n}`,
  array: (needs) => `[${each(needs, (id, own) => JSON.stringify({ id, depends_on: own }), ', // next\n')},]`,
  nodes: (needs) => `{"nodes": [${each(needs, (id, own) => JSON.stringify({ id, dependsOn: own }), ',')}]}`,
  lines: (needs) =>
    each(needs, (id, own) => JSON.stringify({ id, dependencies: own.map((need) => ({ depends_on_id: need })) })),
};

test.each(Object.entries(WRITERS))('any graph is read back from %s', (_, write) => {
  const graphs = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 14 });
  const property = fc.property(graphs, (picks) => {
    const needs = [[], [1], ...picks.map((own, at) => [...new Set(own.map((pick) => 1 + (pick % (at + 2))))])];
    const edges = needs.flatMap((own, at) => own.map((need) => [need, at + 1]));
    expect(shapeOf(parsePlan(write(needs)))).toBe(shapeOf({ nodes: needs, edges }));
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([
  ['- [ ] T001 a\n- [ ] T002 b\n- [ ] T003 c (depends on T001-T002)', '3: T001>T003 T002>T003'],
  ['- [ ] T1 a\n  - Blocks: T2, T3\n- [ ] T2 b\n- [ ] T3 c', '3: T1>T2 T1>T3'],
  ['- [ ] Store\n- [ ] Logo\n- [ ] Search (after Store)', '3: Store>Search'],
  ['1. Store\n2. Logo\n3. Search (needs 1 and 2)', '3: Logo>Search Store>Search'],
  ['- [ ] a\n- [ ] Retry after 1 second\n- [ ] c', '3: Retry after 1 second>c a>Retry after 1 second'],
  ['- [ ] T1 a\n- [ ] T2 b\n  - Depends on:\n    - T1\n  - T3 is next\n- [ ] T3 c', '3: T1>T2'],
  [`${BOXES}Wave 1: 1, 2\nWave 2: Task 3`, '3: 1>3 2>3'],
  [`${BOXES}## Dependencies\n- Task 1 must be done before Task 3\n- 2: 1`, '3: 1>2 1>3'],
  [`${BOXES}| Task | Depends on |\n|-|-|\n| 3 | 1 |`, '3: 1>3'],
  [BOXES + fenced('{"waves": [{"tasks": ["1", "2"]}, {"tasks": ["3"]}]}'), '3: 1>3 2>3'],
  [BOXES + fenced('graph TD\nA[Store] --> B["Task 3: find"]'), '3: 1>3'],
  ['- [ ] A1 a\n- [ ] A2 b\n- [ ] B1 c (depends on A1)', '3: A1 a>B1 c'],
  ['## Store\n## Logo\n## Search\nDepends on: Store\n## Notes', '3: Store>Search'],
  ['## Phase 1\n- [ ] a\n- [ ] b\n  - Depends on: a\n## Phase 2\n- [ ] c\n  - Depends on: a', '3: a>b a>c'],
  ['## Wave 1\n- [ ] a\n- [ ] b\n## Wave 2\n- [ ] c', '3: a>c b>c'],
  ['- [ ] 1. A\n  - [ ] 1.1 a\n  - [ ]* 1.2 b\n- [ ] 2. B\n  - [ ] detail\n  - _Depends on: 1_', '3: 1.1>2 1.2>2'],
  ['- [ ] T1 a (depends on T3)\n- [ ] T2 [P] b\n- [ ] T3 c\n- [ ] T4 d', '4: T3>T1 T3>T4'],
  ['## Goals\n- fast\n## Steps\n1. a\n2. b\n## Risks\n1. slow', '2: a>b'],
  ['graph TD\nsubgraph s [Core]\na\nsubgraph t\nb\nend\nend\ns --> c', '3: a>c b>c'],
  ['flowchart TD\nunit_0["c"]\nunit_1["c#43;#43;"]\nunit_0 --> unit_1', '2: c>c++'],
])('reads %j', (text, shape) => {
  expect(shapeOf(parsePlan(text))).toBe(shape);
});

test.each([
  ['- [ ] T1 a\n- [ ] T2 b (depends on T9)', 'T9'],
  ['- [ ] T1 a\n- [ ] T1 b', 'is repeated'],
  ['[{"id": "a"}, {"id": "b", "upstream": ["a"]}]', 'upstream'],
  ['[{"id": "a", "needs": ["z"]}]', '"z" names no one item'],
  [`${BOXES}## Dependency graph\n${fenced('1\n└─▶ 3')}`, 'not understood'],
  [BOXES + fenced(`graph TD\n${'subgraph s\n'.repeat(101)}`), 'the drawing was left out: its subgraphs nest'],
  ['# Pawl\nA runner.\n## Features\n- fast\n- small\n## Licence\nMIT', 'probably no plan'],
])('warns of %j', (text, warning) => {
  expect(parsePlan(text).warnings.join('\n')).toContain(warning);
});
