import type { CriterionResult, JudgeResult } from '../../procedures/judge/result.js';
import { excerptOfFile, excerptOfText, type Excerpt, type RunContext } from './context.js';

const LONGEST_TEXT = 100_000;

export interface CriterionData extends Omit<CriterionResult, 'explanation'> {
  explanation: Excerpt;
  /** What the `evidence` file holds; `null` if it cannot be shown. */
  evidenceText: Excerpt | null;
}

export interface JudgingData extends Omit<JudgeResult, 'criteria'> {
  criteria: CriterionData[];
  /** Why it did not finish, if it failed. */
  error: Excerpt | null;
}

export async function judgingData({ run, room, tools }: RunContext): Promise<JudgingData> {
  const record = (await run.procedure())!;
  const result = tools.judgeResult(record);
  const limit = Math.min(LONGEST_TEXT, Math.floor(room / (2 * result.criteria.length + 1)));
  const criteria: CriterionData[] = [];
  for (const criterion of result.criteria) {
    criteria.push({
      ...criterion,
      explanation: excerptOfText(criterion.explanation, limit),
      evidenceText: await excerptOfFile(run, criterion.evidence, limit),
    });
  }
  return { ...result, criteria, error: record.error === null ? null : excerptOfText(record.error, limit) };
}
