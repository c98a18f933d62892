import { isScored } from './run-means.js';
import type { TrialResult } from './trial-result.js';

/** How often the attempts of a fork went wrong as the original did. */
export interface Recurrence {
  /** Those that were scored. */
  attempts: number;
  /** Each unit that the original ended without, and how many attempts did too. */
  units: { unit: string; failed: number }[];
  /** Each test that the original broke after the checkpoint, and how many attempts did too. */
  tests: { unit: string; test: string; broke: number }[];
}

/** `undefined` unless the trials are a fork's. */
export function recurrenceOf(trials: readonly TrialResult[]): Recurrence | undefined {
  const origin = trials[0]?.forkedFrom;
  if (!origin) return undefined;
  const scored = trials.filter(isScored);
  const breaks = ({ brokenTests = [] }: TrialResult, unit: string, test: string): boolean =>
    brokenTests.some((own) => own.unit === unit && own.test === test);
  return {
    attempts: scored.length,
    units: origin.failedUnits.map((unit) => ({
      unit,
      failed: scored.filter(({ units }) => units[unit]?.state !== 'done').length,
    })),
    tests: origin.brokenTests.map(({ unit, test }) => ({
      unit,
      test,
      broke: scored.filter((trial) => breaks(trial, unit, test)).length,
    })),
  };
}
