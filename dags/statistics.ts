export type Interval = [low: number, high: number];

const Z_95 = 1.959963984540054;
const RESAMPLES = 10_000;
const SEED = 1;

export function mean(values: readonly number[]): number | null {
  return values.length === 0 ? null : values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** The 95% Wilson interval of a rate seen over n tasks. */
export function wilson(rate: number, n: number): Interval {
  const pull = Z_95 ** 2 / n;
  const centre = (rate + pull / 2) / (1 + pull);
  const margin = (Z_95 * Math.sqrt((rate * (1 - rate)) / n + pull / (4 * n))) / (1 + pull);
  return [rate === 0 ? 0 : centre - margin, rate === 1 ? 1 : centre + margin];
}

/** The unbiased estimate that at least one of k attempts succeeds. */
export function passAtK(attempts: number, successes: number, k: number): number {
  let allFail = 1;
  for (let drawn = 0; drawn < k; drawn++) allFail *= Math.max(0, attempts - successes - drawn) / (attempts - drawn);
  return 1 - allFail;
}

/** McNemar's exact two-sided p, from the tasks that only the one or only the other resolved. */
export function mcnemar(onlyOne: number, onlyOther: number): number {
  const n = onlyOne + onlyOther;
  let [tail, logTerm] = [0, -n * Math.LN2];
  for (let k = 0; k <= Math.min(onlyOne, onlyOther); k++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((n - k) / (k + 1));
  }
  return Math.min(1, 2 * tail);
}

/** Agresti and Min's 95% interval for the difference of paired rates. Unlike a bootstrap, it stays wide for few tasks. */
export function pairedRateInterval(gained: number, lost: number, tasks: number): Interval {
  const [up, down, n] = [gained + 0.5, lost + 0.5, tasks + 2];
  const margin = (Z_95 * Math.sqrt(up + down - (up - down) ** 2 / n)) / n;
  return [Math.max(-1, (up - down) / n - margin), Math.min(1, (up - down) / n + margin)];
}

/** The 95% percentile interval of a mean, and the two-sided p that it is 0. It is seeded, so it is repeatable. */
export function bootstrap(values: readonly number[]): { interval: Interval; p: number } {
  const random = seeded(SEED);
  const means = Float64Array.from({ length: RESAMPLES }, () =>
    mean(values.map(() => values[Math.floor(random() * values.length)]!))!,
  ).sort();
  const tail = Math.min(...[1, -1].map((side) => means.filter((value) => side * value <= 1e-12).length));
  return {
    interval: [means[0.025 * RESAMPLES]!, means[0.975 * RESAMPLES - 1]!],
    p: Math.min(1, (2 * (tail + 1)) / (RESAMPLES + 1)),
  };
}

/** Holm's adjustment of a family of p-values, in the order given. It holds however the tests depend on each other. */
export function holm(ps: readonly number[]): number[] {
  const adjusted = [...ps];
  let highest = 0;
  for (const [rank, [index, p]] of [...ps.entries()].sort(([, a], [, b]) => a - b).entries()) {
    highest = Math.max(highest, Math.min(1, (ps.length - rank) * p));
    adjusted[index] = highest;
  }
  return adjusted;
}

/** Spearman's correlation, with ties by average rank; `null` if either side is constant. */
export function spearman(xs: readonly number[], ys: readonly number[]): number | null {
  const [a, b] = [centredRanks(xs), centredRanks(ys)];
  const dot = (left: number[], right: number[]): number =>
    left.reduce((sum, value, index) => sum + value * right[index]!, 0);
  const scale = Math.sqrt(dot(a, a) * dot(b, b));
  return scale === 0 ? null : dot(a, b) / scale;
}

/** The Jensen-Shannon divergence, base 2, of two lists of counts; `null` if either is all 0. */
export function jensenShannon(xs: readonly number[], ys: readonly number[]): number | null {
  const [xTotal, yTotal] = [xs, ys].map((counts) => counts.reduce((sum, count) => sum + count, 0));
  if (!xTotal || !yTotal) return null;
  const part = (own: number, other: number): number =>
    own === 0 ? 0 : (own * Math.log2((2 * own) / (own + other))) / 2;
  return xs.reduce(
    (sum, x, index) => sum + part(x / xTotal, ys[index]! / yTotal) + part(ys[index]! / yTotal, x / xTotal),
    0,
  );
}

function centredRanks(values: readonly number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  const spans = new Map<number, [first: number, last: number]>();
  sorted.forEach((value, index) => spans.set(value, [spans.get(value)?.[0] ?? index, index]));
  return values.map((value) => (spans.get(value)![0] + spans.get(value)![1] - (values.length - 1)) / 2);
}

/** A 32-bit counter through an integer hash. */
function seeded(state: number): () => number {
  return () => {
    let bits = (state = (state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}
