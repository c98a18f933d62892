import fc from 'fast-check';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { findJson } from './find-json.js';

const schema = z.object({ answer: z.unknown().nonoptional() });
const seeded = { seed: 7, numRuns: 300 };
const awkward = fc.string({ unit: fc.constantFrom('{', '}', '[', ']', '"', '\\', '```', '\n', 'a') });
const answers = fc
  .tuple(fc.oneof(fc.jsonValue(), awkward, fc.record({ answer: awkward })), fc.constantFrom(0, 2))
  .map(([answer, indent]) => JSON.stringify({ answer }, null, indent));
const prose = fc
  .array(fc.constantFrom('Sure.', 'See [1].', 'Use {name}.', 'A 5" nail.', 'Like {"a": 1}.', 'In [0, 1).', '\n'))
  .map((sentences) => sentences.join(' '));
const fences = fc.constantFrom(['', ''], ['\n```json\n', '\n```\n'], ['\n```\n', '\n```'], ['```json ', '```']);

it('finds the answer in any prose and fence', () => {
  const property = fc.property(answers, prose, prose, fences, (json, before, after, [open, close]) => {
    expect(findJson(before + open + json + close + after, schema)).toEqual({ value: JSON.parse(json) });
  });
  fc.assert(property, seeded);
});

it('takes no part of an unfinished answer for the whole', () => {
  const property = fc.property(answers, fc.nat(), (json, cut) => {
    expect(findJson(`Here: ${json.slice(0, cut % json.length)}`, schema)).toHaveProperty('problem');
  });
  fc.assert(property, seeded);
});

it.each([
  ['I cannot.', 'holds no JSON'],
  ['See [1]: {"answer": 1,}', 'malformed'],
  ['{"reply": {"answer": 1}}', 'at answer'],
  ['{ a '.repeat(20_000), 'holds no JSON'],
])('says what is wrong with reply %#', (reply, problem) => {
  expect(findJson(reply, schema)).toEqual({ problem: expect.stringContaining(problem) });
});

it('prefers the last fenced block', () => {
  const reply = '```json\n{"answer": 10}\n```\nNo, rather:\n```json\n{"answer": 2}\n```';
  expect(findJson(reply, schema)).toEqual({ value: { answer: 2 } });
});
