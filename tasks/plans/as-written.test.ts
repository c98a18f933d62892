import { expect, test } from 'vitest';
import { parsePlanFile } from './parse.js';

const read = (text) => parsePlanFile('plan', text);
const shapeOf = ({ nodes, edges }) => [`${nodes.length}:`, ...edges.map((edge) => edge.join('>')).sort()].join(' ');
const TWO = '- [ ] T1 Store\n- [ ] T2 Logo\n';
const THREE = `${TWO}- [ ] T3 Search\n\n`;
const FOUR = `${TWO}- [ ] T3 Search\n- [ ] T4 Ship\n\n## Dependencies\n`;

test.each([
  ['1. a\n2. b (after 1)\n3. c (after 1)\n4. d (after 2, 3)', '4: a>b a>c b>d c>d'],
  ['1. a\n2. b\n3. c, blocked by #1', '3: a>c'],
  ['\uFEFF- [x] T001 a\r\n- [ ] T002 b\r\n- [ ] T003 c (depends on T001, T002)\r\n', '3: T001>T003 T002>T003'],
  ['- [ ] A1: a\n- [ ] A2: b\n- [ ] B1: c requires: A1', '3: A1>B1'],
  ['- [ ] A1 a\n- [ ] A2 b\n- [ ] B1 c (requires: A1)', '3: A1 a>B1 c'],
  ['- [ ] #1 a\n- [ ] #2 b\n- [ ] #3 c (blocked by #1)', '3: 1>3'],
  ['- [ ] a (#11)\n- [ ] b (#12)\n- [ ] c (#13), blocked by #11', '3: a (#11)>c (#13)'],
  [`${TWO}- [ ] T3 c (after T1; verify: test -f x)`, '3: T1>T3'],
  [`${TWO}- [ ] T3 c (verify: \`make\`) (depends on T1)`, '3: T1>T3'],
  [`${TWO}- [ ] T3 c (after T1, blocks: T2)`, '3: T1>T3 T3>T2'],
  [`${TWO}- [ ] T3 c (after T1). Needs: care`, '3: T1>T3'],
  [`${TWO}- [ ] T3 c\n  - Depends on: T1,\n    T2`, '3: T1>T3 T2>T3'],
  [`${TWO}- [ ] T3 a long title (depends on\n  T1)`, '3: T1>T3'],
  [`${TWO}- [ ] T3 c\n  - Can start once T1 is done`, '3: T1>T3'],
  [`${TWO}- [ ] T3 c (depends on T1 but not T2)`, '3: T1>T3'],
  [`${TWO}- [ ] T3 c (depends on T1, parallel with T2)`, '3: T1>T3'],
  [`${TWO}- [ ] T3 c\n  - Depends on: T1 for the schema and T2 for the icon`, '3: T1>T3 T2>T3'],
  [`${TWO}- [ ] T3 c\n  - Depends on: T1 (schema) T2 (icon)`, '3: T1>T3 T2>T3'],
  [`${TWO}- [ ] T3 c\n  - Depends on: T1 — the schema, T2 — the icon`, '3: T1>T3 T2>T3'],
  [`${TWO}- [ ] T3 c\n  - Depends on: T1 | T2`, '3: T1>T3 T2>T3'],
  [`${TWO}- [ ] T3 c\n  - dependsOn: [T1, T2]`, '3: T1>T3 T2>T3'],
  ['## T1: a\n## T2: b\n## T3: c\n**Depends on:** T1', '3: T1>T3'],
  ['## Task 1: a\n## Task 2: b\n## Task 3: c\n### Dependencies\n- Task 1\n- Task 2', '3: 1>3 2>3'],
  ['## Task 1: a\n## Task 2: b\n## Task 3: c\n| Field | Value |\n|-|-|\n| Depends on | Task 1 |', '3: 1>3'],
  ['## 1. a\n## 2. b\n## 3. c (after 1)', '3: 1>3'],
  ['| ID | Task | Depends on |\n|-|-|-|\n| A | a | — |\n| B | b | A |\n| C | c | A, B |', '3: A>B A>C B>C'],
  ['| ID | Task |\n|-|-|\n| 1 | a |\n| 2 | b |\n| 3 | c (after 1) |', '3: 1>3'],
  ['| ID | Title | Wave |\n|-|-|-|\n| 1 | a | 1 |\n| 2 | b | 1 |\n| 3 | c | 2 |', '3: 1>3 2>3'],
  [`${FOUR}T1 -> T2, T1 -> T3, T3 -> T4`, '4: T1>T2 T1>T3 T3>T4'],
  [`${FOUR}T1 → (T2, T3) → T4`, '4: T1>T2 T1>T3 T2>T4 T3>T4'],
  [`${FOUR}T2 depends on T1, and T4 depends on T3.`, '4: T1>T2 T3>T4'],
  [`${FOUR}T2 depends on T1. T4 needs T2 and T3.`, '4: T1>T2 T2>T4 T3>T4'],
  [`${FOUR}- T4 cannot start until T1 is done`, '4: T1>T4'],
  [`${THREE}\`\`\`mermaid\ngraph LR\nT1 & T2 --> T3\n\`\`\``, '3: T1>T3 T2>T3'],
  [`${THREE}\`\`\`mermaid\ngraph LR\nT1[Schema] --> T3[Logo]\n\`\`\``, '3: T1>T3'],
  ['{"userStories": [{"id": "a", "blocks": ["c"]}, {"id": "b"}, {"id": "c", "blockedBy": ["b"]}]}', '3: a>c b>c'],
  ['/* x */ [{"id": 1}, {"id": 2}, {"id": 3, "needs": "1, 2"},]', '3: 1>3 2>3'],
  ['[ // tasks\n{"id": 1}, {"id": 2}]', '2: 1>2'],
  ['[{"title": "a"}, {"title": "b"}, {"title": "c", "after": "a"}]', '3: a>c'],
  ['{"tasks": [{"id": 1}, {"id": 2}, {"id": 3}], "waves": [[1, 2], [3]]}', '3: 1>3 2>3'],
  ['{"tasks": [{"id": 1, "subtasks": [{"id": 1}]}, {"id": 2, "dependencies": ["1.1"]}]}', '3: 1.1>2'],
  ['{"tasks": [{"id": 1}, {"id": 2}, {"id": 3, "metadata": {"dependsOn": [1]}}]}', '3: 1>3'],
  ['\uFEFFtasks:\r\n  - id: a\r\n  - id: b\r\n  - id: c\r\n    needs: [a]\r\n', '3: a>c'],
])('reads %j', async (text, shape) => {
  expect(shapeOf(await read(text))).toBe(shape);
});

test.each([
  ['- [ ] a\n  - verify: test -f x', 'test -f x'],
  ['- [ ] a. Verify: sh check.sh', 'sh check.sh'],
  ['- [ ] a (verify: test -f x)', 'test -f x'],
  ['- [ ] a (verify: test -f x) (depends on: none)', 'test -f x'],
  ['- [ ] a [verify: ./check]', './check'],
  ['- [ ] a. Verify: npm test.', 'npm test'],
  ['- [ ] a. Verify: go test ./...', 'go test ./...'],
  ['- [ ] a\n  - Verify: `check-it`', 'check-it'],
  ['- [ ] a\n  - Verify: scripts/check.sh', 'scripts/check.sh'],
  ['- [ ] a\n  - Verify: `npm test` and `npm run lint`', 'npm test && npm run lint'],
  ['- [ ] a\n  - Verify:\n    - `npm test`\n    - `npm run lint`\n  - `make` is slow', 'npm test && npm run lint'],
  ['- [ ] a\n  - Verify: `npm test`\n  - Verify: `npm run lint`', 'npm test && npm run lint'],
  ['- [ ] a\n  - Verify: `config.json` has a port', null],
  ['- [ ] a\n  - Verify: `README.md`', null],
  ['- [ ] a\n  - Verify: `check.sh`', 'check.sh'],
  ['- [ ] a\n  - Verify: make sure it loads', null],
  ['| ID | Task | Verify |\n|-|-|-|\n| 1 | a | `./check` |', './check'],
  ['[{"id": "a", "verify": "./check"}]', './check'],
  ['[{"id": "a", "verify": "mytool is ready"}]', 'mytool is ready'],
  ['[{"id": "a", "verify": ["check a", "a || b"]}]', 'check a && (a || b)'],
  ['[{"id": "a", "verify": {"command": "check a"}}]', 'check a'],
  ['[{"id": "a", "verification": "Look at the page"}]', null],
  ['{"nodes": [{"id": "a", "verify": "check"}]}', 'check'],
  ['tasks:\n  - id: a\n    verify: echo `date` to x', 'echo `date` to x'],
])('the command of %j is %j', async (text, verify) => {
  expect((await read(text)).items[0].verify).toBe(verify);
});

test.each([
  ['- [X] a\n- [ ] b', [true, false]],
  ['## Task 1: a ✅\n## Task 2: b', [true, false]],
  ['| ID | Task | Status |\n|-|-|-|\n| 1 | a | Done |\n| 2 | b | Not done |', [true, false]],
])('knows what is done in %j', async (text, states) => {
  expect((await read(text)).items.map(({ isDone }) => isDone)).toEqual(states);
});

test.each([
  ['1. a\n2. b\n3. c (after 7)', '7'],
  ['- [ ] a\n- [ ] b\n- [ ] c (needs #9)', '#9'],
  [`${TWO}- [ ] T3 c (depends on T1 or T2)`, 'T2'],
  [`${TWO}- [ ] T3 c ← T1`, 'T1'],
  [`${FOUR}T1 → T2, T3 → T4`, 'one chain'],
  [`${FOUR}- T4 depends on:\n  - T1\n  - T2`, 'not understood'],
  ['[{"id": "a", "verify": {"how": "x"}}]', 'holds no command'],
  ['[{"id": "a"}, {"id": "a"}]', 'repeated'],
  ['# Tool\nA tool.\n## Install\nDo this:\n1. Clone\n2. Build\n## Licence\nMIT', 'probably no plan'],
])('warns of %j', async (text, warning) => {
  expect((await read(text)).warnings.join('\n')).toContain(warning);
});

test.each([' ', '(', '-', '1, ', '`', '*', 'a', '1.', '\n', 'after ', 'T1 → '])(
  'a long run of %j is quick',
  async (unit) => {
    const long = unit.repeat(60_000);
    const start = performance.now();
    for (const text of [
      `${TWO}  - Depends on: x${long}x\n  - Verify: x${long}x\n\n## Dependencies x${long}x\nx${long}x`,
      JSON.stringify([{ id: `x${long}x`, needs: `y${long}y`, verification: `make ${long}x` }]),
      `tasks:${long}x`,
    ])
      await read(text).catch((error) => expect(error.name).not.toBe('RangeError'));
    expect(performance.now() - start).toBeLessThan(4000);
  },
);
