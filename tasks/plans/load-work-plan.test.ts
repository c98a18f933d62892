import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadWorkPlan } from './load-work-plan.js';

function load(files, path = Object.keys(files)[0]) {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-plan-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return loadWorkPlan(join(folder, path));
}

test('an item has its whole text, its state and its command, and the rest is context', async () => {
  const plan = await load({
    'plan.md':
      '# Plan\nBe brief.\n\n- [x] T1 Store\n  - in SQLite\n  - **Verify:** `npm test -- store`\n- [ ] T2 Search (depends on T1)\n  - Verify: the page loads\n- [ ] T3 Export (after T1). Verify: `sh check.sh`',
  });
  expect(plan).toMatchObject({
    items: [
      { id: 'T1', title: 'Store', isDone: true, verify: 'npm test -- store', text: expect.stringContaining('SQLite') },
      { id: 'T2', title: 'Search', isDone: false, verify: null },
      { id: 'T3', title: 'Export', verify: 'sh check.sh' },
    ],
    context: '# Plan\nBe brief.',
    reading: 'Read as Markdown checkboxes: 3 nodes and 2 edges, as stated.',
    warnings: [],
  });
});

test('a subtask names its parent, and may need a sibling or a task', async () => {
  const subtasks = [
    { id: 1, dependencies: [5], details: 'Use B-trees.' },
    { id: 2, dependencies: [1] },
  ];
  const tasks = [
    { id: 5, status: 'done', verify: 'make check' },
    { id: 6, subtasks },
  ];
  expect(await load({ 'tasks.json': `// Tasks\n${JSON.stringify({ tasks })}` })).toMatchObject({
    items: [
      { isDone: true, verify: 'make check' },
      { parent: null },
      { parent: '6', text: 'details: Use B-trees.' },
      { id: '6.2' },
    ],
    edges: [
      ['5', '6.1'],
      ['6.1', '6.2'],
    ],
  });
});

test.each([
  [
    'Claude Code',
    { '1.json': '{"id": "1", "subject": "A", "blocks": ["2"]}', '2.json': '{"id": "2", "subject": "B"}', '.lock': '' },
    '.',
  ],
  [
    'Backlog.md',
    {
      'tasks/task-1 - A.md': '---\nid: 1\nassignee: @me\n---\nA',
      'tasks/task-2 - B.md': '---\nid: 2\ndependencies:\n  - task-1\n---\nB',
    },
    '.',
  ],
  ['plain files', { '1-a.md': '# A', '2-b.md': '# B\n**Depends on:** Task 1' }, '.'],
  ['YAML', { 'plan.yml': 'tasks:\n  1: {title: A}\n  2: {title: B, needs: [1]}' }, 'plan.yml'],
])('reads the tasks of %s', async (_, files, path) => {
  expect(await load(files, path)).toMatchObject({
    edges: [['1', '2']],
    reading: expect.stringContaining('as stated'),
    warnings: [],
  });
});

test('a cycle is returned', async () => {
  const { edges } = await load({ 'plan.json': '[{"id": "a", "needs": "b"}, {"id": "b", "needs": "a"}]' });
  expect(edges).toEqual([
    ['b', 'a'],
    ['a', 'b'],
  ]);
});
