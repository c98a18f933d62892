import type { TrialRecord } from '../../traces/record.js';
import type {} from './events.js';
import type { Score } from './task/labels.js';

const FULL_MARKS = 2;

export interface CriterionResult {
  unit: string;
  metric: string;
  /** These four are of the last round. A score is `null` if the criterion is unjudged. */
  score: Score | null;
  by: 'rule' | 'model' | null;
  explanation: string;
  /** A log, from the run folder. */
  evidence: string;
  /** After each round. */
  scores: (Score | null)[];
}

export interface PrdResult {
  /** After the last round: points / (2 × criteria). An unjudged criterion earns none, and stays in the denominator. */
  score: number;
  /** The same, after each round. */
  scores: number[];
  /** The last score less the first; `null` if there was no debug round. */
  gain: number | null;
  /** The metrics that were judged in both rounds, and lost a point. */
  newlyBroken: string[];
  unjudged: number;
  judgeModel: string | null;
  criteria: CriterionResult[];
}

/** `null` until a round has ended. */
export function prdResult(record: TrialRecord): PrdResult | null {
  const { header, line, roundScores } = record;
  if (roundScores.length === 0) return null;
  const notes = new Map(record.notesOf('judge-scored').map((note) => [`${note.pass} ${note.criterion}`, note]));
  // A round that changed nothing has no checkpoint of its own.
  const rounds = roundScores.map((_, index) => {
    const { number } = line.checkpoints.findLast(({ round }) => round <= index + 1)!;
    return header.task.units.map((_, criterion) => notes.get(`${number} ${criterion}`)!);
  });
  const criteria = header.task.units.map(({ id, title = id }, index): CriterionResult => {
    const { score, by, explanation, evidence } = rounds.at(-1)![index]!;
    const scores = rounds.map((round) => round[index]!.score);
    return { unit: id, metric: title, score, by, explanation, evidence, scores };
  });
  const points = rounds.map((round) => round.reduce((sum, { score }) => sum + (score ?? 0), 0));
  const share = (earned: number): number => earned / (FULL_MARKS * criteria.length);
  return {
    score: share(points.at(-1)!),
    scores: points.map(share),
    gain: points.length > 1 ? share(points.at(-1)! - points[0]!) : null,
    newlyBroken: criteria.flatMap(({ metric, score, scores }) =>
      score !== null && score < (scores[0] ?? 0) ? [metric] : [],
    ),
    unjudged: criteria.filter(({ score }) => score === null).length,
    judgeModel: header.settings.judgeModel ?? null,
    criteria,
  };
}

declare module '../../traces/extension.js' {
  interface AddedResult {
    /** Only for a PRD task, once a round has ended. */
    prd?: PrdResult;
  }
}
