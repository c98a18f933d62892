import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../../e2e/scratch.js';
import { readLabels } from './labels.js';

const read = (text, metrics = ['first', 'second', 'third']) => readLabels(join(scratch({ l: text }), 'l'), metrics);

test.each([
  '{"metric": "third", "score": 0, "explanation": "no"}\n\n{"metric": "first", "score": "2"}\n',
  '[{"metric": "first", "score": 2}, {"metric": "third", "score": 0}]',
  '{\n"first": 2,\n"third": 0\n}',
  '{"score": 0.3, "criteria": [{"metric": "first", "score": 2}, {"metric": "second", "score": null}, {"metric": "third", "score": 0}]}',
])('reads %j', async (text) => {
  expect(await read(text)).toEqual([2, null, 0]);
});

test('a label finds its criterion however its accents and spaces are stored', async () => {
  expect(await read('{"1\u00a0Cafe\u0301": 2}', ['1 Caf\u00e9'])).toEqual([2]);
});

test('labels that share a name go to the numbered criteria in order', async () => {
  expect(await read('{"metric": "a", "score": 1}\n{"metric": "a", "score": 2}', ['a', 'a (2)'])).toEqual([1, 2]);
});

test.each([
  ['{"frist": 2}', /label 1: no criterion is named "frist". Did you mean "first"/],
  ['{"first": 3}', /the score is 3. Write 0, 1 or 2/],
  ['{"first": ""}', /Write 0, 1 or 2/],
  ['{"metric": "first", "score": 1}\n{"metric": "first", "score": 2}', /label 2: "first" already has another score/],
  ['{"metric": "first", "score": 1}\n{"metric": ', /l:2: not valid JSON/],
  ['[2, 1, 0]', /label 1: it needs a "metric" and a "score"/],
  ['[]', /holds no scores/],
])('explains the fault in %j', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});
