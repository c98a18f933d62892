import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scriptedModel } from './model/scripted.js';
import { LOCAL, makeTask, pawl, run } from './pawl.js';
import { scratch } from './scratch.js';

const bash = (command) => ({ calls: [{ name: 'run_bash', input: { command } }] });

test('export writes the conversations of the rounds that were kept', async () => {
  const { env } = await scriptedModel(
    // Round 1 breaks what the base had, so the ratchet undoes it.
    ...['{"edges": []}', bash('rm a.one; touch b.one b.two'), 'Done.', bash('touch x'), 'Done.'],
    ...[bash('touch y'), 'A is met.'],
    ...[{ calls: [{ name: 'run_bash', input: '{"command": ' }] }, bash('touch b.one b.two'), 'B is met.'],
  );
  const task = makeTask({ a: [], b: [] }, {}, { 'base/a.one': '', 'base/a.two': '' });
  const flags = ['--agent', 'react', '--model', 'local-model', '--ratchet', ...LOCAL];
  const { out, trial } = await run(task, flags, { env });
  expect(trial).toMatchObject({ outcome: 'resolved', metrics: { rollbacks: 1 } });

  const all = await pawl(['export', out]);
  const lastWords = all.stdout.split('\n').map((line) => JSON.parse(line).messages.at(-1).content);
  expect(lastWords).toEqual(['A is met.', 'B is met.']);
  expect(all.stderr).toContain('rounds that were undone or sent back: 1');

  const file = join(scratch(), 'sft.jsonl');
  const chosen = await pawl(['export', out, '--resolved', '--valid-calls', '--out', file, '--json']);
  expect(JSON.parse(chosen.stdout)).toMatchObject({
    conversations: 1,
    sources: [{ source: 'trials/task/1/rounds/2' }],
  });
  const { messages, tools } = JSON.parse(readFileSync(file, 'utf8'));
  expect(messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool', 'assistant']);
  expect(messages[2].tool_calls).toEqual([
    {
      id: messages[3].tool_call_id,
      type: 'function',
      function: { name: 'run_bash', arguments: '{"command":"touch y"}' },
    },
  ]);
  expect(tools).toHaveLength(7);

  const refused = await pawl(['export', out, '--out', join(file, 'x')]);
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('cannot be written') });
});

test('export says so when nothing was chosen', async () => {
  const { out } = await run(makeTask({ a: [] }), ['--agent', 'noop', '--rounds', '1', ...LOCAL]);
  const file = join(scratch(), 'sft.jsonl');
  const { exitCode, stderr } = await pawl(['export', out, '--resolved', '--out', file]);
  expect(stderr).toMatch(/No conversation was chosen[^]*unresolved trials: 1/);
  expect([exitCode, existsSync(file)]).toEqual([1, false]);
});
