import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import { writeFiles, scratch } from '../../e2e/scratch.js';
import { readUpstreamRunFile } from './run-file.js';

const read = (yaml, folder = scratch()) =>
  readUpstreamRunFile(join(writeFiles(folder, { 'run.yaml': yaml }), 'run.yaml'));

test("a run file is read in Pawl's terms", async () => {
  const yaml = `dataset_path: tasks
output_path: out
run_id: first
task_ids: [calc, 'web_*']
exclude_task_ids: []
agent: claude-code
model: openai/overruled
model_name: anthropic/claude-x
agent_kwargs: {outer_loop_count: unlimited}
n_concurrent: 2
n_attempts: 5
global_timeout_multiplier: 1.5
global_agent_timeout_sec: 7200.5
global_test_timeout_sec: null
no_rebuild: true
`;
  expect(await read(yaml)).toStrictEqual({
    tasks: [resolve('tasks')],
    out: resolve('out/pawl-first'),
    include: ['calc', 'web_*'],
    agent: 'claude-code',
    model: 'claude-x',
    rounds: 0,
    concurrency: 2,
    attempts: 5,
    agentTime: 7_200_500,
    timeoutMultiplier: 1.5,
    imageStrategy: 'local-existing',
    warnings: [],
  });
});

test.each(['agent: oracle\nnetwork: open\n', 'agent_time: 1h\n', '- a\n', '{}\n'])('%j is not one', async (yaml) => {
  expect(await read(yaml)).toBeNull();
});

test('all that is not honoured is warned of', async () => {
  const run = await read(
    'n_tasks: 3\nn_atempts: 2\nagent: cursor\nmodel: a/b\nagent_kwargs: {effort: high}\ncleanup:\n',
  );
  expect(run.agent).toBeUndefined();
  const expected = [/n_tasks.*--include/, /Did you mean "n_attempts"/, /agent_kwargs.effort/, /"cursor"/, /"a\/b"/];
  expect(run.warnings).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test.each([
  ['n_attempts: 0', /run.yaml:2:\d+: n_attempts: expected a whole number/],
  ['global_test_timeout_sec: 2h', /run.yaml:2:\d+: .*seconds/],
  ['agent_kwargs: {outer_loop_count: many}', /agent_kwargs.outer_loop_count: expected/],
  ['agent_kwargs: [3]', /agent_kwargs: expected lines/],
  ['no_rebuild: yes\ndocker_image_strategy: remote', /Remove no_rebuild/],
])('%j is refused', async (line, message) => {
  await expect(read(`dataset_path: tasks\n${line}\n`)).rejects.toThrow(message);
});

test('numbers survive any way of saving the file', async () => {
  const folder = scratch();
  const [count, seconds] = [fc.integer({ min: 1, max: 10_000 }), fc.nat(1e6)];
  const property = fc.asyncProperty(
    count,
    fc.integer({ min: -3, max: 99 }),
    seconds,
    fc.boolean(),
    async (n, rounds, time, windows) => {
      const yaml = dump({ n_attempts: n, agent_kwargs: { outer_loop_count: rounds }, global_agent_timeout_sec: time });
      const run = await read(windows ? `\uFEFF${yaml.replaceAll('\n', '\r\n\r\n')}` : yaml, folder);
      expect(run).toEqual({
        attempts: n,
        rounds: Math.max(0, rounds),
        agentTime: time * 1000 || undefined,
        warnings: [],
      });
    },
  );
  await fc.assert(property, { seed: 4 });
});
