import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { callUsage } from './call-usage.js';
import { anthropic } from './formats/anthropic.js';
import { chat } from './formats/chat.js';
import { responses } from './formats/responses.js';
import { isLocalServer } from './local-server.js';
import { Meter } from './meter.js';
import { explainUnknownPrice, loadPrices } from './prices.js';
import { json, rig, SAMPLES, stream } from '../../e2e/gateway-rig.js';

const [HAIKU, SONNET, OPUS] = ['claude-haiku-4-5', 'claude-sonnet-4-5', 'claude-opus-4-1'];
const listPrices = await loadPrices({});

function usageOf(format, requested: string, answer: object, costOf = listPrices) {
  const meter = new Meter(format);
  meter.read({ events: [answer], last: true, text: '' });
  return callUsage(meter, requested, costOf, (name) => name);
}

describe('the parts of a call', () => {
  const part = (type: string, input_tokens: number, model?: string) => ({ type, model, input_tokens });
  const call = (...iterations) => usageOf(anthropic, HAIKU, { model: HAIKU, usage: { iterations } });

  test('are each priced by their own model', () => {
    expect(call(part('message', 1e4), part('advisor_message', 1e4, OPUS), part('message', 1e4))).toMatchObject({
      model: HAIKU,
      inputTokens: 3e4,
      cost: expect.closeTo(0.17),
      parts: [
        { model: HAIKU, inputTokens: 2e4, cost: expect.closeTo(0.02) },
        { model: OPUS, inputTokens: 1e4, cost: expect.closeTo(0.15) },
      ],
    });
  });

  test('are each priced by their own context size', () => {
    const iterations = [part('compaction', 150_000), part('message', 150_000)];
    const usage = usageOf(anthropic, SONNET, { model: SONNET, usage: { iterations } });
    expect(usage.cost).toBeCloseTo(0.9);
    expect(usage).not.toHaveProperty('parts');
  });

  test('name the model that took the call over', () => {
    expect(call(part('message', 10), part('fallback_message', 10, OPUS)).model).toBe(OPUS);
  });

  test('leave the cost unknown if one has no price', () => {
    const usage = call(part('message', 1e4), part('advisor_message', 10, 'unheard-of'));
    expect(usage).toMatchObject({ cost: null, parts: [{ cost: expect.closeTo(0.01) }, { cost: null }] });
  });

  test('add up to the call, whoever gives its cost', () => {
    const parts = fc.array(fc.tuple(fc.nat(1e6), fc.constantFrom(HAIKU, SONNET, OPUS)), { minLength: 1 });
    fc.assert(
      fc.property(parts, fc.constantFrom(undefined, 0, 2.5), (parts, cost) => {
        const iterations = parts.map(([tokens, model]) => part('message', tokens + 1, model));
        const usage = usageOf(anthropic, HAIKU, { usage: { iterations, cost } });
        const sum = (field: string) => (usage.parts ?? [usage]).reduce((total, part) => total + part[field], 0);
        expect(sum('inputTokens')).toBe(usage.inputTokens);
        expect(sum('cost')).toBeCloseTo(cost ?? usage.cost, 8);
      }),
      { seed: 1, numRuns: 50 },
    );
  });
});

test.each([
  [{ cost: 0 }, 0],
  [{ cost: 0.1, is_byok: true, cost_details: { upstream_inference_cost: 2 } }, 2.1],
  [{ cost: 0.1, is_byok: false, cost_details: { upstream_inference_cost: 2 } }, 0.1],
  [{ cost: { total_cost: 0.3 } }, 0.3],
  [{ cost_in_usd_ticks: 4e9 }, 0.4],
  [{ estimated_cost: 0.5 }, 0.5],
  [{ cost: -1 }, 2.5],
  [{ cost: 'free' }, 2.5],
])('a million tokens of gpt-4o with %j cost %d', (reported, cost) => {
  expect(usageOf(responses, 'gpt-4o', { usage: { input_tokens: 1e6, ...reported } }).cost).toBeCloseTo(cost);
});

test.each([
  ['gpt-4o', 'gpt-4o-2024-08-06', 7],
  ['gpt-4o', 'gpt-4o-mini', 0.15],
  ['deployment', 'gpt-4o-mini', 9],
  ['gpt-4.1', 'unheard-of', null],
])('a call for %s that %s answers costs %s', async (requested, model, cost) => {
  const costOf = await loadPrices({ 'gpt-4o': { input: 7, output: 0 }, deployment: { input: 9, output: 0 } });
  expect(usageOf(chat, requested, { model, usage: { prompt_tokens: 1e6 } }, costOf)).toMatchObject({ model, cost });
});

describe('through the gateway to a local server', () => {
  test('a cost that is streamed is recorded', async () => {
    const { path, events } = SAMPLES.anthropic;
    const priced = events.toSpliced(-1, 0, { type: 'message_delta', delta: {}, usage: { cost: 0.25 } });
    const { send, calls } = await rig([stream(priced)]);
    await send(path, { model: SONNET, stream: true });
    expect(calls).toMatchObject([{ model: 'm-1', cost: 0.25 }]);
  });

  test.each([
    [{}, null],
    [{ [SONNET]: { input: 1000, output: 0 } }, 1],
  ])("a hosted model's name with the prices %j costs %s", async (prices, cost) => {
    const { path, whole } = SAMPLES.anthropic;
    const { send, calls } = await rig([json(200, { ...whole, model: SONNET })], { prices });
    await send(path, { model: SONNET });
    expect(calls).toMatchObject([{ cost }]);
  });
});

test.each([
  ...['localhost:11434', '127.0.0.1', '[::1]', '10.1.2.3', '172.20.0.2', '192.168.1.9'].map((host) => [host, true]),
  ...['ollama:11434', 'gpu.local', 'host.docker.internal', '[fd12::1]'].map((host) => [host, true]),
  ...['api.openai.com', 'localhost.example.com', '172.32.0.1', '[2001:db8::1]'].map((host) => [host, false]),
])('%s is a local server: %s', (host, expected) => {
  expect(isLocalServer('openai', { OPENAI_BASE_URL: `http://${host}/v1`, OPENAI_API_KEY: 'key' })).toBe(expected);
});

test('the message for an unknown price holds the lines of a prices file', () => {
  expect(explainUnknownPrice('qwen3:8b')).toContain('\n"qwen3:8b":\n  input: PRICE\n  output: PRICE\n');
});
