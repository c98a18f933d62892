import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDuration } from './duration.js';

test.each([
  ['90s', 90_000],
  ['30m', 1_800_000],
  ['2h', 7_200_000],
  ['3d', 259_200_000],
  ['500ms', 500],
  ['1.5h', 5_400_000],
  ['1h30m', 5_400_000],
  [' 1H 30 M ', 5_400_000],
  ['0', 0],
  ['0s', 0],
  ['3650d', 315_360_000_000],
])('reads %j', (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test.each(['', '30', '1h30', '-1s', '1e3s', 'h', '1,5h', '5 months', 'in 5m', '3700d'])('refuses %j', (text) => {
  expect(parseDuration(text)).toBeNull();
});

test('adds up its parts', () => {
  const part = fc.nat(999);
  const property = fc.property(part, part, part, part, (h, m, s, ms) => {
    expect(parseDuration(`${h}h${m}m${s}s${ms}ms`)).toBe(((h * 60 + m) * 60 + s) * 1000 + ms);
  });
  fc.assert(property, { seed: 1 });
});

test('gives a whole number or null for any text', () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(...'019.dhms -') }), (text) => {
    expect(parseDuration(text)).toSatisfy((ms) => ms === null || (Number.isSafeInteger(ms) && ms >= 0));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
