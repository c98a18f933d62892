import { describe, expect, it, vi } from 'vitest';
import { MODELS, PROTOCOLS, scriptedModel } from '../../e2e/model/scripted.js';
import { modelServer } from '../../e2e/model/server.js';
import { withModel } from './model-calls.js';

const question = { system: 'Be brief.', prompt: 'Name it.' };
const ask = (client) => client.text(question);
const optionsFor = (model: string, hostEnv) => ({ model, hostEnv, prices: {}, onCall: vi.fn() });
const WRONG_KEYS = { ANTHROPIC_API_KEY: 'wrong', OPENAI_API_KEY: 'wrong', GEMINI_API_KEY: 'wrong' };

describe.each(MODELS)('%s', (model) => {
  it('meters every call, the unusable ones too', async () => {
    const { env, sent } = await scriptedModel('', 'A name.');
    const options = { ...optionsFor(model, env), prices: { [model]: { input: 1e6, output: 1e6 } } };
    expect(await withModel(options, ask)).toBe('A name.');
    const total = (figure: string) => options.onCall.mock.calls.reduce((sum, [call]) => sum + call[figure], 0);
    expect(options.onCall).toHaveBeenCalledTimes(2);
    expect([total('inputTokens'), total('outputTokens')]).toEqual([sent.input, sent.output]);
    expect(total('cost')).toBeCloseTo(sent.input + sent.output);
  });

  it('halts on a refused key', async () => {
    const { env, requests } = await scriptedModel('Never said.');
    const failure = { type: 'key-refused', nonRetryable: true };
    await expect(withModel(optionsFor(model, { ...env, ...WRONG_KEYS }), ask)).rejects.toMatchObject(failure);
    expect(requests).toHaveLength(1);
  });

  it('stops a call in flight with the reason of its signal', async () => {
    const stop = new AbortController();
    const reason = new Error('enough');
    const { env } = await modelServer(PROTOCOLS, () => new Promise(() => stop.abort(reason)));
    const work = (client) => client.text({ ...question, signal: stop.signal });
    await expect(withModel(optionsFor(model, env), work)).rejects.toBe(reason);
  });
});

it('halts on a refused key that the work ignores, and does not try it again', async () => {
  const { env, requests } = await scriptedModel('Never said.');
  const work = (client) => ask(client).catch(() => ask(client).catch(() => 'went on'));
  const options = optionsFor('local-model', { ...env, ...WRONG_KEYS });
  await expect(withModel(options, work)).rejects.toMatchObject({ type: 'key-refused' });
  expect(requests).toHaveLength(1);
});

it('names the missing key before any work', async () => {
  const work = vi.fn();
  await expect(withModel(optionsFor('gpt-5', {}), work)).rejects.toThrow('Set OPENAI_API_KEY');
  expect(work).not.toHaveBeenCalled();
});

it('leaves an outage to the gateway', async () => {
  const { env } = await scriptedModel({ fail: 503 }, 'A name.');
  const onHold = vi.fn();
  expect(await withModel({ ...optionsFor('local-model', env), onHold }, ask)).toBe('A name.');
  expect(onHold.mock.calls).toEqual([[expect.stringContaining('503')], [null]]);
});

it('sends no call that is not admitted', async () => {
  const { env, requests } = await scriptedModel('Never said.');
  await expect(withModel({ ...optionsFor('local-model', env), admit: () => false }, ask)).rejects.toThrow('limit');
  expect(requests).toEqual([]);
});

it('closes the gateway afterwards', async () => {
  const { env, requests } = await scriptedModel('A name.');
  const client = await withModel(optionsFor('local-model', env), (client) => ask(client).then(() => client));
  await expect(ask(client)).rejects.toMatchObject({ name: 'ModelCallFailed', status: null });
  expect(requests).toHaveLength(1);
});

it('halts when an outage outlasts the longest wait', async () => {
  const { env } = await scriptedModel({ fail: 503, headers: { 'retry-after': '200' } });
  const options = { ...optionsFor('gemini-2.5-pro', env), maxWaitMs: 100 };
  await expect(withModel(options, ask)).rejects.toMatchObject({ type: 'max-wait' });
});
