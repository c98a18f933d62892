import { FORMAT, type EventOf } from '../../traces/events.js';
import type { TrialRecord } from '../../traces/record.js';

type Scored = EventOf<'judge-scored'>;

export interface CriterionResult extends Pick<Scored, 'score' | 'by' | 'explanation'> {
  metric: string;
  type: string;
  /** A file, from the judging's folder. */
  evidence: string | null;
  /** Of each pass. */
  scores: Scored['score'][];
  label: Scored['score'];
}

/** `count` of `of` criteria. */
export interface Share {
  rate: number | null;
  count: number;
  of: number;
}

export interface JudgeResult {
  format: typeof FORMAT;
  project: string;
  model: string | null;
  finished: boolean;
  /** `points / maxPoints`; `null` if no criterion was judged. */
  score: number | null;
  points: number;
  maxPoints: number;
  judged: number;
  unjudged: number;
  repeat: number;
  /** Of the criteria that any pass scored, those that every pass gave the same score. It needs two passes. */
  agreement: Share | null;
  /** Of the criteria with a label, those whose score equals it. */
  alignment: Share | null;
  modelCalls: number;
  /** `null` if a call's price is unknown. */
  cost: number | null;
  criteria: CriterionResult[];
}

export interface Judging {
  metric: string;
  score: Scored['score'];
  label: number | null;
  /** A blob. */
  transcript: string | null;
}

export function judgeResult(record: TrialRecord): JudgeResult {
  const { project, repeat, criteria: listed } = record.header.judging!;
  const passes = listed.map(() => new Array<Scored | null>(repeat).fill(null));
  for (const event of record.notesOf('judge-scored')) passes[event.criterion]![event.pass] = event;
  const criteria = listed.map(({ metric, type, label }, index): CriterionResult => {
    const {
      score = null,
      by = null,
      explanation = 'Not judged yet.',
      evidence = null,
    } = middleOf(passes[index]!) ?? {};
    const scores = passes[index]!.map((pass) => pass?.score ?? null);
    return { metric, score, explanation, type, by, evidence, scores, label };
  });

  const judged = criteria.filter(({ score }) => score !== null);
  const labelled = criteria.filter(({ label }) => label !== null);
  const points = judged.reduce((sum, { score }) => sum + score!, 0);
  const costs = record.graderCalls.map(({ cost }) => cost);
  return {
    format: FORMAT,
    project,
    model: record.header.settings.model,
    finished: record.standing.stop === 'finished',
    score: judged.length > 0 ? points / (2 * criteria.length) : null,
    points,
    maxPoints: 2 * criteria.length,
    judged: judged.length,
    unjudged: criteria.length - judged.length,
    repeat,
    agreement: repeat > 1 ? shareOf(judged, ({ scores }) => new Set(scores).size === 1) : null,
    alignment: labelled.length > 0 ? shareOf(labelled, ({ score, label }) => score === label) : null,
    modelCalls: costs.length,
    cost: costs.includes(null) ? null : costs.reduce<number>((sum, cost) => sum + cost!, 0),
    criteria,
  };
}

/** Every pass at every criterion, in the plan's order. */
export function judgings(record: TrialRecord): Judging[] {
  const { criteria } = record.header.judging!;
  return record
    .notesOf('judge-scored')
    .toSorted((a, b) => a.criterion - b.criterion || a.pass - b.pass)
    .map(({ criterion, score, transcript }) => {
      const { metric, label } = criteria[criterion]!;
      return { metric, score, label, transcript };
    });
}

/** The pass with the median score; the lower of two, so that a tie gains no point. */
function middleOf(passes: (Scored | null)[]): Scored | undefined {
  const made = passes.filter((pass) => pass !== null);
  const scored = made.filter(({ score }) => score !== null).sort((a, b) => a.score! - b.score!);
  return scored[Math.floor((scored.length - 1) / 2)] ?? made[0];
}

function shareOf(criteria: CriterionResult[], holds: (criterion: CriterionResult) => boolean): Share {
  const count = criteria.filter(holds).length;
  const anyIsJudged = criteria.some(({ score }) => score !== null);
  return { rate: anyIsJudged ? count / criteria.length : null, count, of: criteria.length };
}
