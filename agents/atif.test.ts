import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { harborObjection, needsHarbor } from '../e2e/harbor.js';
import { scratch } from '../e2e/scratch.js';
import { trajectory } from './atif.js';

const say = (text, response?) => ({ type: 'message', text, response });
const use = (id, response?) => ({ type: 'tool-call', id, name: 'Bash', input: { command: 'ls' }, response });
const answer = (id, output = 'ok', failed = false) => ({ type: 'tool-result', id, output, failed });
const call = (id, inputTokens, more = {}) => ({
  ...{ provider: 'anthropic', model: 'm', id, compaction: false },
  ...{ inputTokens, outputTokens: 2, cachedTokens: 1, cacheWriteTokens: 0, cost: 0.5, ...more },
});
const round = (acts, calls = []) => ({ prompt: 'Work.', acts, calls });
const of = (...rounds) => trajectory({ sessionId: 's', agent: { name: 'a', version: null, model: null }, rounds });
const promptTokens = ({ steps }) => steps.slice(1).map(({ metrics }) => metrics?.prompt_tokens);

test('a response is one step, with its tool calls, their results and its own metrics', () => {
  const acts = [say('Looking.', 'r1'), use('t1', 'r1'), answer('t1', 'no', true), use('t2', 'r1'), say('Done.', 'r2')];
  const toolCall = (tool_call_id) => ({ tool_call_id, function_name: 'Bash', arguments: { command: 'ls' } });
  const metrics = (prompt_tokens) => ({ prompt_tokens, completion_tokens: 2, cached_tokens: 1, cost_usd: 0.5 });

  expect(of(round(acts, [call('title', 5), call('r2', 20), call('r1', 10)]))).toEqual({
    schema_version: 'ATIF-v1.7',
    session_id: 's',
    agent: { name: 'a', version: 'unknown' },
    steps: [
      { step_id: 1, source: 'user', message: 'Work.' },
      {
        ...{ step_id: 2, source: 'agent', message: 'Looking.', model_name: 'm', metrics: metrics(10) },
        tool_calls: [toolCall('t1'), toolCall('t2')],
        observation: { results: [{ source_call_id: 't1', content: 'no', extra: { failed: true } }] },
      },
      { step_id: 3, source: 'agent', message: 'Done.', model_name: 'm', metrics: metrics(20) },
    ],
    final_metrics: {
      ...{ total_prompt_tokens: 35, total_completion_tokens: 6, total_cached_tokens: 3 },
      ...{ total_cost_usd: 1.5, total_steps: 3 },
    },
  });
});

test('without response ids, steps get metrics only if there is one for each call that is no compaction', () => {
  const acts = [say('Looking.'), use('t1'), answer('t1'), say('Done.')];
  const calls = (compaction) => [call('r1', 10), call('r2', 15, { compaction }), call('r3', 20)];
  expect(promptTokens(of(round(acts, calls(true))))).toEqual([10, 20]);
  expect(promptTokens(of(round(acts, calls(false))))).toEqual([undefined, undefined]);
});

test('an id that a server uses again is a new step, with its own metrics', () => {
  const acts = [use('t1', 'r1'), answer('t1'), use('t2', 'r2'), answer('t2'), say('Done.', 'r1')];
  expect(promptTokens(of(round(acts, [call('r1', 10), call('r2', 20), call('r1', 30)])))).toEqual([10, 20, 30]);
});

test("a subagent's response does not split its parent's", () => {
  const acts = [use('t1', 'r1'), { ...say('Found it.', 'r2'), subagent: 't1' }, use('t2', 'r1')];
  expect(promptTokens(of(round(acts, [call('r1', 10), call('r2', 20)])))).toEqual([10, 20]);
});

test('one unknown cost makes the total unknown', () => {
  const { final_metrics } = of(round([], [call('r1', 10), call('r2', 10, { cost: null })]));
  expect(final_metrics).not.toHaveProperty('total_cost_usd');
  expect(final_metrics.total_prompt_tokens).toBe(20);
});

const toolId = fc.constantFrom('t', 't-2', 't-3', '');
const responseId = fc.constantFrom('r1', 'r2', undefined);
const anyAct = fc.oneof(
  fc.tuple(fc.string(), responseId).map((parts) => say(...parts)),
  fc.tuple(toolId, responseId).map((parts) => use(...parts)),
  fc.tuple(toolId, fc.string(), fc.boolean()).map((parts) => answer(...parts)),
  fc.constantFrom({ type: 'compaction' }, { type: 'session', id: 's' }, { type: 'todos', items: [] }),
);
const anyCall = fc.tuple(fc.constantFrom('r1', 'r2', null), fc.nat(1000)).map((parts) => call(...parts));
const anyRound = fc.tuple(fc.array(anyAct), fc.array(anyCall, { maxLength: 3 })).map((parts) => round(...parts));

test('whatever the acts, each tool call appears once, results stay with their calls, and totals are whole', () => {
  const sum = (numbers) => numbers.reduce((total, each) => total + (each ?? 0), 0);
  const property = fc.property(fc.array(anyRound, { maxLength: 4 }), (rounds) => {
    const atif = of(...rounds);
    const idsOf = (step) => (step.tool_calls ?? []).map(({ tool_call_id }) => tool_call_id);
    const ids = atif.steps.flatMap(idsOf);
    const metered = sum(rounds.flatMap(({ calls }) => calls).map(({ inputTokens }) => inputTokens));

    expect(ids).toHaveLength(rounds.flatMap(({ acts }) => acts).filter(({ type }) => type === 'tool-call').length);
    expect(new Set(ids).size).toBe(ids.length);
    for (const [index, step] of atif.steps.entries()) {
      expect(step.step_id).toBe(index + 1);
      for (const result of step.observation?.results ?? []) expect(idsOf(step)).toContain(result.source_call_id);
    }
    expect(atif.final_metrics.total_prompt_tokens).toBe(metered);
    expect(sum(promptTokens(atif))).toBeLessThanOrEqual(metered);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.for([
  ['no round', []],
  ['no acts', [round([])]],
  ['half a character', [round([say('\ud83d'), use('t'), answer('t', '\ud83d')])]],
  ['orphan, repeated and unanswered tool calls', fc.sample(anyRound, { seed: 1, numRuns: 200 })],
])('Harbor accepts a trajectory with %s', async ([, rounds], context) => {
  needsHarbor(context);
  const folder = scratch({ 'trajectory.json': JSON.stringify(of(...rounds)) });
  expect(await harborObjection(join(folder, 'trajectory.json'))).toBeNull();
});
