import { likeness } from './guidance.js';
import { mean } from '../../dags/statistics.js';

export const GRADES = ['strong', 'partial', 'missing'] as const;
export const VERDICTS = ['kept', 'worse', 'unjudged'] as const;

const POINTS = { strong: 1, partial: 0.5, missing: 0 };
/** Reports this alike are one probe with a word changed. */
const REPEAT_LIKENESS = 0.9;
/** Means that are equal but for the order of their sums must tie. */
const ROUNDING = 1e-9;

/** A made-up bug report, and what a good answer to it does. */
export interface TuneProbe {
  report: string;
  files: string[];
  behaviours: string[];
}

export interface BehaviourGrade {
  grade: (typeof GRADES)[number];
  reason: string;
}

/** One probe of an iteration, under one version of the guidance. */
export interface ProbeTry {
  iteration: number;
  probe: number;
  version: number;
}

export interface Judgement {
  verdict: (typeof VERDICTS)[number];
  /** The probes that were graded under both versions. The two scores are over these alone. */
  probes: number;
  score: number | null;
  parentScore: number | null;
}

export function withoutRepeats(written: readonly TuneProbe[], earlier: readonly TuneProbe[]): TuneProbe[] {
  const seen = [...earlier];
  for (const probe of written)
    if (!seen.some(({ report }) => likeness(report, probe.report) >= REPEAT_LIKENESS)) seen.push(probe);
  return seen.slice(earlier.length);
}

export function scoreOf(grades: readonly BehaviourGrade[] | null): number | null {
  return mean((grades ?? []).map(({ grade }) => POINTS[grade]));
}

/** Takes each probe's score under a version and under its parent. With under half of them in both, there is no telling. */
export function judgeVersion(own: readonly (number | null)[], parent: readonly (number | null)[]): Judgement {
  const both = [...own.keys()].filter((probe) => own[probe] !== null && parent[probe] !== null);
  const [score, parentScore] = [mean(both.map((probe) => own[probe]!)), mean(both.map((probe) => parent[probe]!))];
  const scores = { probes: both.length, score, parentScore };
  if (score === null || parentScore === null || both.length < own.length / 2) return { verdict: 'unjudged', ...scores };
  return { verdict: score < parentScore - ROUNDING ? 'worse' : 'kept', ...scores };
}
