import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeTask } from '../../e2e/pawl.js';
import { scratch } from '../../e2e/scratch.js';
import { readRunConfig } from '../options/run-options.js';
import { BUILT_IN } from '../run/parts.js';
import { selectTasks } from '../run/select-tasks.js';
import { experimentDryRun } from './dry-run.js';
import { planExperiment } from './plan.js';

const quiet = () => undefined;

async function cellsOf(yaml: string, flags = {}) {
  return (await readRunConfig({ config: join(scratch({ 'run.yaml': yaml }), 'run.yaml'), ...flags })).cells;
}

async function planOf(yaml: string) {
  const selection = await selectTasks([makeTask({ a: [] })], {}, quiet);
  return planExperiment(selection, { cells: await cellsOf(yaml, { sandbox: 'local' }) }, BUILT_IN, quiet);
}

const MATRIX = `workers: 2
matrix:
  agents: [noop, {name: mine, agentFile: mine.yaml}]
  loops: [ralph, {name: dynamic, route: dag}]
  feedback: [none, [tests, compile]]
`;

test('a matrix gives every combination, and a flag takes the place of its axis', async () => {
  const cells = await cellsOf(MATRIX);
  expect(cells).toHaveLength(8);
  expect(cells[0]).toMatchObject({ name: '01_noop_ralph_none', options: { workers: undefined, feedback: [] } });
  expect(cells[7]).toMatchObject({
    name: '08_mine_dynamic-2-dag_compile+tests',
    options: { agent: 'mine', agentFile: expect.stringMatching(/^\/.*mine\.yaml$/), workers: 2, route: 'dag' },
  });
  const narrowed = await cellsOf(MATRIX, { agent: 'oracle', feedback: 'status' });
  expect(narrowed.map(({ name, options }) => [name, options.agent, options.feedback])).toEqual([
    ['01_ralph', 'oracle', ['status']],
    ['02_dynamic-2-dag', 'oracle', ['status']],
  ]);
});

test('guidance is an axis, whose files are beside the config file', async () => {
  const cells = await cellsOf('matrix:\n  guidance: [None, a/guidance.md, b/guidance.md]');
  expect(cells.map(({ name, options }) => [name, options.guidance])).toEqual([
    ['01_none', undefined],
    ['02_a-guidance.md', expect.stringMatching(/pawl-test-\w+\/a\/guidance\.md$/)],
    ['03_b-guidance.md', expect.stringMatching(/pawl-test-\w+\/b\/guidance\.md$/)],
  ]);
});

test.each([
  ['agent: noop\nmatrix:\n  guidance: [none, gone.md]', /matrix cell 02_gone\.md: .*gone\.md/],
  ['matrix:\n  loops: [ralph, gaol]', /run\.yaml:2:18.*goal/],
  ['matrix:\n  agents:\n    - agentCmd: x', /run\.yaml:3:.*name: missing/],
  ['matrix:\n  models: []', /run\.yaml:2:.*empty/],
  ['matrix:\n  models: a, b', /run\.yaml:2:.*as one name/],
  ['matrix: {}', /no axis/],
  ['matrix:\n  feedback: [lint+tests, tests+lint]', /two cells are both "lint\+tests"/],
  ['model: m\nmatrix:\n  models: [a]', /matrix\.models and model are both given/],
  [`matrix:\n  models: [${[...Array(65).keys()]}]`, /65 cells .* limit of 64/],
  ['replay: r\nmatrix:\n  loops: [goal]', /--loop: with --replay/],
  ['replay: r\nrounds: 3', /--rounds: with --replay/],
  ['matrix:\n  agents: [noop, orcle]', /matrix cell 02_orcle: .*oracle/],
])('a bad matrix is refused before anything runs (%#)', async (yaml, message) => {
  await expect(planOf(yaml)).rejects.toThrow(message);
});

test('a dry run adds the cells up, within the limit of the whole', async () => {
  const plan = await planOf(
    'agentTime: 1m\nattempts: 2\nmaxTrialCost: 2\nmaxRunCost: 5\nmatrix:\n  agents: [noop, oracle]',
  );
  expect(await experimentDryRun(plan)).toMatchObject({
    trials: 4,
    cells: [{ most: { cost: 4 } }, { most: { cost: 4 } }],
    most: { agentTimeMs: 240_000, cost: 5 },
  });
});
