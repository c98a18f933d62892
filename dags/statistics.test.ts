import { expect, test } from 'vitest';
import {
  bootstrap,
  holm,
  jensenShannon,
  mcnemar,
  pairedRateInterval,
  passAtK,
  spearman,
  wilson,
} from './statistics.js';

// The expected values are those of SciPy 1.17.1 and statsmodels 0.15.0.

test.each([
  [0, 10, 0, 0.27753279986288926],
  [1, 1, 0.2065493143772374, 1],
  [28, 112, 0.17900299692765526, 0.33757767660581667],
  [3.5, 7, 0.20237169360648533, 0.7976283063935147],
  [111, 112, 0.9511515316911152, 0.9984221452967079],
])('proportion_confint(%d, %d, method="wilson")', (count, n, ...interval) => {
  expect(wilson(count / n, n)).toEqual(interval.map((end) => expect.closeTo(end, 12)));
});

test.each([
  [0, 0, 1],
  [6, 0, 0.03125],
  [3, 12, 0.03515625],
  [40, 61, 0.046044066929342785],
  [900, 1000, 0.023108845108901193],
])('mcnemar([[0, %d], [%d, 0]], exact=True)', (one, other, p) => expect(mcnemar(one, other)).toBeCloseTo(p, 10));

test.each([
  [5, 0, 3, 0],
  [5, 2, 1, 0.4],
  [10, 3, 4, 0.8333333333333334],
  [4, 3, 2, 1],
  [200, 7, 50, 0.8712245647066278],
])('1 - hypergeom.pmf(0, %d, %d, %d)', (n, successes, k, rate) =>
  expect(passAtK(n, successes, k)).toBeCloseTo(rate, 12),
);

test('multipletests(method="holm")', () => {
  const near = (ps: number[]): unknown[] => ps.map((p) => expect.closeTo(p, 12));
  expect(holm([0.01, 0.04, 0.03, 0.005])).toEqual(near([0.03, 0.06, 0.06, 0.02]));
  expect(holm([0.02, 0.02, 0.6, 0.9, 0.001])).toEqual(near([0.08, 0.08, 1, 1, 0.005]));
  expect(holm([])).toEqual([]);
});

test('spearmanr, and jensenshannon squared', () => {
  expect(spearman([0, 1, 1, 2, 5, 3], [1, 0, 2, 2, 4, 4])).toBeCloseTo(0.8508410434878082, 12);
  expect(spearman([3, 2, 1, 1], [0, 1, 2, 3])).toBeCloseTo(-0.9486832980505139, 12);
  expect(spearman([1, 1], [0, 1])).toBeNull();
  expect(jensenShannon([3, 0, 1], [2, 2, 4])).toBeCloseTo(0.25, 12);
});

test('bootstrap(method="percentile"), to within its own noise, and the same each time', () => {
  const values = Array.from({ length: 40 }, (_, index) => (((index * 7) % 11) - 4) / 10);
  expect(bootstrap(values).interval).toEqual([expect.closeTo(0.005, 2), expect.closeTo(0.205, 2)]);
  expect(bootstrap(values)).toEqual(bootstrap(values));
});

test("one task's win leaves a paired interval that still holds 0", () => {
  expect(pairedRateInterval(1, 0, 1)).toEqual([expect.closeTo(1 / 3 - (1.959964 * Math.sqrt(5 / 3)) / 3, 5), 1]);
});
