import { expect, it } from 'vitest';
import { apiOf, providerOf } from './model-api.js';

it.each([
  ['claude-sonnet-4-5', 'messages', 'anthropic'],
  ['gemini-2.5-pro', 'gemini', 'gemini'],
  ['gpt-5.5', 'responses', 'openai'],
  ['o3', 'responses', 'openai'],
  ['gpt-oss-120b', 'chat', 'openai'],
  ['anthropic/claude-sonnet-4.5', 'chat', 'openai'],
])('speaks to %s through %s', (model, api, provider) => {
  expect([apiOf(model), providerOf(model)]).toEqual([api, provider]);
});
