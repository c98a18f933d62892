import { expect, test } from 'vitest';
import { runWarnings } from './run-warnings.js';
import { usageByModel } from './usage.js';

const call = (model, more = {}) => ({ model, inputTokens: 10, outputTokens: 2, cachedTokens: 0, cost: 1, ...more });
const trial = (model, ...answered) => ({
  model,
  metrics: { usageByModel: usageByModel(answered.map((a) => call(a))) },
});

test.for([
  ['gpt-4o', 'gpt-4o-2024-08-06'],
  ['openai/GPT-4o', 'gpt-4o'],
  ['claude-sonnet-4-5[1m]', 'claude-sonnet-4-5-20250929'],
  ['anthropic/claude-sonnet-4.5', 'claude-sonnet-4-5-20250929'],
  ['sonnet', 'claude-sonnet-4-5'],
  ['gemini-2.0-flash', 'models/gemini-2.0-flash-001'],
  ['qwen3', 'qwen3:latest'],
])('%s may answer as %s', ([asked, answered]) => {
  expect(runWarnings([trial(asked, 'a-small-model', answered)])).toEqual([]);
});

test.for([
  ['gpt-4o', 'gpt-4o-mini'],
  ['gemini-3.5-flash', 'gemini-3.8-flash'],
  ['claude-opus-4', 'claude-opus-4-1'],
  ['gpt-4o-2024-05-13', 'gpt-4o-2024-08-06'],
  ['opus', 'claude-sonnet-4-5'],
  ['qwen3:8b', 'qwen3:32b'],
])('%s is not %s', ([asked, answered]) => {
  expect(runWarnings([trial(asked, answered)])).toEqual([
    `--model is ${asked}, but the answers came from ${answered}.`,
  ]);
});

test('nothing is said of an agent with no model, or with no call', () => {
  expect(runWarnings([trial(null, 'any'), trial('gpt-4o')])).toEqual([]);
});

test('each part of a call counts for its own model', () => {
  const parts = [call('small'), call('large', { cost: 5 }), call('small')];
  expect(usageByModel([call('small', { inputTokens: 30, cost: 7, parts })])).toMatchObject({
    small: { steps: 1, inputTokens: 20, cost: 2 },
    large: { steps: 1, inputTokens: 10, cost: 5 },
  });
});
