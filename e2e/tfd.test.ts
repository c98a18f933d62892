import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROTOCOLS, scriptedModel } from './model/scripted.js';
import { modelServer } from './model/server.js';
import { LOCAL, makeTask, pawl, run } from './pawl.js';

const call = (name, input = {}) => ({ calls: [{ name, input }] });

/** It plans, and then meets whichever requirement it is given, after one invalid call. */
function diligent({ prompt, results }) {
  const id = /Meet only this one.\s+id: (\w+)/.exec(prompt)?.[1];
  if (!id) return { say: '{"edges": [{"from": "b", "to": "a"}]}' };
  return [
    call('view_file', { path: 'README' }),
    call('create_reproducer', { script_code: `test -e ${id}.one` }),
    call('run_bash', { command: `touch ${id}.one ${id}.two; exit 1` }),
    call('verify_fix'),
  ][results.length];
}

test.for([
  { loop: 'ralph', model: 'claude-sonnet-4-5' },
  { loop: 'dynamic', model: 'gpt-5' },
])('tfd resolves a task under $loop, and its calls are scored', async ({ loop, model }) => {
  const { env, sent } = await modelServer(PROTOCOLS, diligent);
  const flags = ['--agent', 'tfd', '--model', model, '--loop', loop, ...LOCAL];
  const { trial, result, out, stderr } = await run(makeTask({ a: ['b'], b: [] }), flags, { env });

  const byTurn = [0, 2, 2, 2].map((valid, index) => ({ turn: index + 1, calls: 2, valid }));
  expect(trial, stderr).toMatchObject({ outcome: 'resolved', metrics: { toolCalls: 8, plan: { edgeF1: 1 } } });
  expect(trial.metrics).toMatchObject({ toolUse: { validity: 0.75, byTurn, stalls: 0 }, authoredTests: { count: 2 } });
  expect(result.summary).toMatchObject({ toolCallValidity: 0.75, tokensPerResolved: sent.input + sent.output });
  const { steps } = JSON.parse(readFileSync(join(out, 'trials/task/1/trajectory.json'), 'utf8'));
  expect(steps.filter(({ tool_calls, metrics }) => tool_calls && metrics)).toHaveLength(8);
});

test('a model that repeats itself costs a few calls, and is reported', async () => {
  const { env, sent } = await scriptedModel(call('find_files'));
  const flags = ['--agent', 'react', '--model', 'gemini-2.5-pro', ...LOCAL];
  const { trial, out } = await run(makeTask({ a: [] }), flags, { env });

  expect(trial).toMatchObject({ stop: 'stalled', metrics: { gaveUp: { repeated: 2 }, toolUse: { stalls: 2 } } });
  expect(sent.calls).toBe(10);
  const { stdout } = await pawl(['score', out]);
  expect(stdout).toMatch(/100.*% of trials stalled[^]*gave up 2 times: the model repeated itself/);
});
