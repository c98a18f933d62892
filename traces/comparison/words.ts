// How a paired test is put into words, in the terminal and in the report alike.

export const SIGNIFICANCE = 0.05;

export const METRIC_NAMES = {
  resolveRate: 'resolve rate',
  unitPassRate: 'units done',
  settledRegressionRate: 'regression rate',
  coverage: 'coverage',
  precision: 'precision',
};
export type Metric = keyof typeof METRIC_NAMES;

export const NO_INTERVAL = 'too little data';
export const TEST_NOTE = [
  '"Within noise" means that chance could explain it, or that too few differ to tell.',
  'Holm p allows for all the tests in this table, and a firm verdict needs it to be below 0.05.',
].join('\n');

interface Tested {
  metric?: Metric;
  difference: number;
  withinNoise: boolean;
  pHolm: number;
}

export function isBetter({ metric, difference }: Tested): boolean {
  return metric === 'settledRegressionRate' ? difference < 0 : difference > 0;
}

export function verdictOf(test: Tested, word: string = isBetter(test) ? 'better' : 'worse'): string {
  if (test.withinNoise) return 'within noise';
  return test.pHolm < SIGNIFICANCE ? word : `${word}, but not after Holm`;
}

/** In percentage points. Regression rates are small, so a small figure keeps its first digit. */
export function points(difference: number): string {
  const value = Number((100 * difference).toFixed(6));
  const digits = value !== 0 && Math.abs(value) < 0.1 ? String(Number(value.toPrecision(1))) : value.toFixed(1);
  return `${value > 0 ? '+' : ''}${digits}`;
}

export function pText(p: number): string {
  return p < 0.001 ? '<0.001' : p.toFixed(3);
}

/** The prefix keeps a spreadsheet from taking a hash for a number. */
export function guidanceLabel(hash: string | null): string {
  return hash === null ? 'none' : `sha256:${hash}`;
}
