import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pairedTest } from './paired-test.js';
import { points, verdictOf } from './words.js';

const NO_INTERVAL = { interval: [-1, 1], intervalSupported: false };

test('few or equal gains support no interval', () => {
  expect(pairedTest([0.5], false)).toMatchObject({ ...NO_INTERVAL, difference: 0.5, p: 1, withinNoise: true });
  expect(pairedTest([0.5, 0.25, 0.75], false)).toMatchObject({ ...NO_INTERVAL, withinNoise: true });
  expect(pairedTest(Array(8).fill(0.5), false)).toMatchObject({ ...NO_INTERVAL, p: 1 / 128, withinNoise: false });
  expect(pairedTest([0], true)).toMatchObject(NO_INTERVAL);
  expect(pairedTest([1, 0, 0, 0, 0, 0], true).intervalSupported).toBe(true);
  expect(pairedTest([1, 1, 1, 1, 1, 0], true)).toMatchObject({ ...NO_INTERVAL, withinNoise: true });
});

test('an interval that is shown has width, and holds 0 just when the difference is within noise', () => {
  const property = fc.property(
    fc.array(fc.integer({ min: -1, max: 4 }), { minLength: 1 }),
    fc.boolean(),
    (all, yesOrNo) => {
      const gains = all.map((gain) => (yesOrNo ? Math.sign(gain) : gain / 4));
      const { interval, intervalSupported, withinNoise } = pairedTest(gains, yesOrNo);
      expect(interval[1]).toBeGreaterThan(interval[0]);
      if (intervalSupported) expect(interval[0] <= 0 && interval[1] >= 0).toBe(withinNoise);
    },
  );
  fc.assert(property, { numRuns: 60 });
});

test('fewer regressions are better, and a small figure does not read as 0', () => {
  const fewer = { metric: 'settledRegressionRate', difference: -0.0004, withinNoise: false, pHolm: 0.01 } as const;
  expect([verdictOf(fewer), verdictOf({ ...fewer, pHolm: 0.2 })]).toEqual(['better', 'better, but not after Holm']);
  expect([-0.0004, 1e-17, -1e-17, 0.5].map(points)).toEqual(['-0.04', '0.0', '0.0', '+50.0']);
});
