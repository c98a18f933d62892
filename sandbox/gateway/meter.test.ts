import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { eventFault } from './faults.js';
import { anthropic } from './formats/anthropic.js';
import { chat } from './formats/chat.js';
import { gemini } from './formats/gemini.js';
import { responses } from './formats/responses.js';
import { Meter } from './meter.js';
import { readPieces } from './pieces.js';
import { hasPrice, loadPrices } from './prices.js';
import { SAMPLES, sse, TOKENS } from '../../e2e/gateway-rig.js';

const RUNS = { seed: 1, numRuns: 100 };
const costOf = await loadPrices({});

async function read(format, text: string, cuts: number[] = []) {
  const bytes = Buffer.from(text);
  const bounds = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  const chunks = bounds.slice(1).map((end, index) => bytes.subarray(bounds[index], end));
  const meter = new Meter(format);
  let passed = '';
  for await (const piece of readPieces(chunks)) {
    meter.read(piece);
    piece.events.forEach(eventFault);
    passed += piece.text;
  }
  return { meter, passed };
}

describe.each(Object.entries({ anthropic, responses, chat, gemini }))('%s', (name, format) => {
  const { events, whole } = SAMPLES[name];
  const cuts = fc.array(fc.nat(), { maxLength: 300, size: 'max' });

  test('a stream reads the same in any chunks, with any line ending, among junk', () =>
    fc.assert(
      fc.asyncProperty(
        cuts,
        fc.constantFrom('\n', '\r\n', '\r'),
        fc.constantFrom('', ': keep-alive\n\n', 'data: {"usage":\n\n', 'data: null\n\n', 'data: a\ndata: b\n\n'),
        async (cuts, ending, junk) => {
          const text = events.map((event) => junk + sse([event])).join('');
          const { meter, passed } = await read(format, `noise\n${text}`.replaceAll('\n', ending), cuts);
          expect(passed).toBe(text);
          expect([meter.tokens, meter.id, meter.model, meter.finished]).toMatchObject([TOKENS, 'r1', 'm-1', true]);
        },
      ),
      RUNS,
    ));

  test('a whole answer reads the same in any chunks', () =>
    fc.assert(
      fc.asyncProperty(cuts, async (cuts) => {
        const { meter, passed } = await read(format, `\n ${JSON.stringify(whole)}`, cuts);
        expect([meter.tokens, JSON.parse(passed)]).toMatchObject([TOKENS, whole]);
      }),
      RUNS,
    ));

  test('any figures give counts and a cost that make sense', () =>
    fc.assert(
      fc.asyncProperty(fc.infiniteStream(fc.oneof(fc.integer(), fc.jsonValue({ maxDepth: 1 }))), async (values) => {
        const text = JSON.stringify(whole).replace(/(?<=":)\d+/g, () => JSON.stringify(values.next().value));
        const { tokens } = (await read(format, text)).meter;
        expect(Object.values(tokens).every((count) => Number.isInteger(count) && count >= 0)).toBe(true);
        expect(costOf(tokens, 'sonnet', 'claude-sonnet-4-5')).toBeGreaterThanOrEqual(0);
      }),
      RUNS,
    ));
});

test("adds Anthropic's cache writes and its own compactions to the prompt", async () => {
  const iterations = [
    { type: 'compaction', input_tokens: 900, output_tokens: 40 },
    { type: 'message', input_tokens: 10, output_tokens: 5, cache_creation_input_tokens: 90 },
  ];
  const { meter } = await read(
    anthropic,
    JSON.stringify({ usage: { input_tokens: 10, output_tokens: 5, iterations } }),
  );
  expect(meter.tokens).toMatchObject({ inputTokens: 1000, outputTokens: 45, cacheWriteTokens: 90 });
});

describe('prices', () => {
  const tokens = { inputTokens: 1000, outputTokens: 100, cachedTokens: 500, cacheWriteTokens: 200 };

  test('come from the list, with the rates of the cache', () => {
    const cost = (more) => costOf({ ...tokens, ...more }, 'sonnet', 'claude-sonnet-4-5-20250929') * 1e6;
    expect(cost({})).toBeCloseTo(300 * 3 + 500 * 0.3 + 200 * 3.75 + 100 * 15);
    expect(cost({ hourCacheWriteTokens: 200 })).toBeCloseTo(300 * 3 + 500 * 0.3 + 200 * 6 + 100 * 15);
  });

  test("are the user's where given", async () => {
    const own = await loadPrices({ 'gpt-4o': { input: 1, output: 2, cached: 0, cacheWrite: 4 } });
    expect(own(tokens, 'gpt-4o', 'gpt-4o-2024-08-06') * 1e6).toBeCloseTo(300 + 200 * 4 + 100 * 2);
  });

  test.each([
    ['mine', 2],
    ['cloud/mine', 1],
    ['local/mine', 2],
    ['Other', 3],
    ['elsewhere/other', null],
  ])('of the user for %s are those of the nearest name', async (model, input) => {
    const at = (input) => ({ input, output: 0 });
    const own = await loadPrices({ 'cloud/mine': at(1), mine: at(2), 'cloud/other': at(3) });
    expect(own({ inputTokens: 1e6, outputTokens: 0, cachedTokens: 0, cacheWriteTokens: 0 }, model, model)).toBe(input);
  });

  test.each([
    ['gpt-4o', true],
    ['openai/gpt-4o', true],
    ['mine', true],
    ['local/mine', true],
    ['unheard-of', false],
    ['constructor', false],
  ])('%s has one: %s', async (model, expected) => {
    expect(await hasPrice(model, { mine: { input: 0, output: 0 } })).toBe(expected);
  });
});
