import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { loadGraph } from './read.js';
import { FORMATS } from '../../engine/formats.js';

const load = (name) =>
  loadGraph(fileURLToPath(new URL(`../../../shared/data/plans/${name}`, import.meta.url)), FORMATS);

test.each([
  ['ralph.prd.json', 12, 11],
  ['taskmaster.tasks.json', 20 + 29, 20 + 20],
  ['beads.issues.jsonl', 40, 15],
])('%s has %i nodes and %i edges', async (name, nodes, edges) => {
  expect(await load(name)).toMatchObject({ nodes: { length: nodes }, edges: { length: edges } });
});

test('a real Spec Kit file has its 59 tasks, side by side where they are marked so', async () => {
  const { nodes, edges } = await load('speckit.tasks.md');
  const needs = (task) => edges.flatMap(([from, to]) => (to === task ? [from] : []));
  expect(nodes).toHaveLength(59);
  expect(['T001', 'T003', 'T004', 'T005', 'T008', 'T020'].map(needs)).toEqual([
    [],
    ['T001'],
    ['T002', 'T003'],
    ['T004'],
    ['T005', 'T006', 'T007'],
    ['T019a'],
  ]);
});
