import { bootstrap, holm, mcnemar, mean, pairedRateInterval, type Interval } from '../../dags/statistics.js';
import { SIGNIFICANCE } from './words.js';

/** With fewer pairs that differ, even all going one way is within noise. */
export const FEWEST_DIFFERING = 6;
/** Means that are equal but for the order of their sums must tie. */
export const ROUNDING = 1e-12;

export interface PairedTest {
  difference: number;
  /** 95%, and not adjusted. If the data support none, it is [-1, 1], which rules nothing out. */
  interval: Interval;
  intervalSupported: boolean;
  p: number;
  /** Adjusted by Holm's method, over the list that holds this test. */
  pHolm: number;
  test: 'mcnemar' | 'bootstrap';
  /** By `p`, so that it agrees with `interval`. */
  withinNoise: boolean;
}

/** A test whose family is not yet known. */
export type Unadjusted<Test extends PairedTest = PairedTest> = Omit<Test, 'pHolm'>;

interface Estimate extends Pick<PairedTest, 'difference' | 'interval' | 'p' | 'test'> {
  /** How many pairs it rests on. Those that tie do not count. */
  evidence: number;
  /** All the pairs, where ties inform the interval too. */
  pairs?: number;
}

/** Tests whether the mean of paired gains is 0. `yesOrNo` says that each side of each pair is a single 0 or 1. */
export function pairedTest(gains: readonly number[], yesOrNo: boolean): Unadjusted {
  const gained = gains.filter((gain) => gain > ROUNDING).length;
  const lost = gains.filter((gain) => gain < -ROUNDING).length;
  return judged({
    difference: mean(gains) ?? 0,
    ...(yesOrNo
      ? { interval: pairedRateInterval(gained, lost, gains.length), p: mcnemar(gained, lost), pairs: gains.length }
      : bootstrap(gains)),
    test: yesOrNo ? 'mcnemar' : 'bootstrap',
    evidence: gained + lost,
  });
}

/** Gives an estimate its verdict, and withdraws an interval that claims more than the data show. */
export function judged(estimate: Estimate): Unadjusted {
  const { difference, p: ownP, test, evidence, pairs = evidence } = estimate;
  const [low, high] = estimate.interval;
  // A bootstrap of a few pairs claims more than the chance that all those that differ would go one way.
  const p = Math.min(1, Math.max(ownP, 2 ** (1 - evidence)));
  const withinNoise = p >= SIGNIFICANCE;
  const holdsZero = low <= ROUNDING && high >= -ROUNDING;
  // Both intervals are approximate, and few or equal gains make them too sure.
  const hasSpread = pairs >= FEWEST_DIFFERING && high - low > ROUNDING;
  const intervalSupported = hasSpread && holdsZero === withinNoise;
  const interval: Interval = intervalSupported ? [Math.max(-1, low), Math.min(1, high)] : [-1, 1];
  return { difference, interval, intervalSupported, p, test, withinNoise };
}

export function withHolm<Test extends { p: number }>(family: readonly Test[]): (Test & { pHolm: number })[] {
  const adjusted = holm(family.map(({ p }) => p));
  return family.map((test, index) => ({ ...test, pHolm: adjusted[index] ?? 1 }));
}
