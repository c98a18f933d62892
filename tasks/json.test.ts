import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lineIn, parseJson, tryJson } from './json.js';

const parse = (text) => parseJson(text, lineIn('a.json'));

test.each([
  ['{\n"a": 1\n"b": 2}', 'a.json:3: not valid JSON (comma expected)'],
  ['[1,\n2,\n]', 'a.json:3: not valid JSON (value expected)'],
  ['{\n// note\n}', 'a.json:2: not valid JSON (invalid comment token)'],
  ['{\n"a": 1\n\n\n', 'a.json:2: not valid JSON (close brace expected)'],
  ['', 'a.json:1: not valid JSON (value expected)'],
])('names the line and the fault in %j', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test('brackets that never close do not overflow the stack', () => {
  expect(() => parse('['.repeat(200_000))).toThrow('not valid JSON (nested too deeply)');
});

test('a fault is found in whatever JSON.parse refuses', () => {
  const junk = fc.string({ unit: fc.constantFrom(...'{}[],:"\\-0.e/\n\t\v\u00a0\u2028\ufeff'), maxLength: 2 });
  const property = fc.property(fc.json(), fc.nat(30), junk, (json, at, junk) => {
    const text = json.slice(0, at) + junk + json.slice(at);
    if (tryJson(text) === undefined) expect(() => parse(text)).toThrow(/not valid JSON \((?!nested)/);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
