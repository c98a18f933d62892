import { placesIn } from '../../../sandbox/sandbox.js';
import type { Criterion } from '../task/criteria.js';
import { isReference, readReferences, ruleOnFiles, type Observation } from './file-rule.js';
import { Files } from './files.js';
import { undecided, type Judgment, type Ruling, type JudgeContext } from './judgment.js';
import { ModelJudge } from './model-judge.js';
import { declaredPackages, missingInputFile, obstacleIn } from './obstacles.js';
import { clip, describeRun, runCases } from './runs.js';
import { ruleOnTests } from './test-rule.js';

export type { Judgment, Transcript } from './judgment.js';

const OUTPUT_CHARACTERS = 24_000;
/** Ends the explanation of a criterion that is unjudged only because there is no model. */
export const NEEDS_MODEL = 'It needs a model.';

/** Whether no rule could ever give it full marks. */
export function needsModel({ type, cases, expectedFiles }: Criterion): boolean {
  if (type === 'shell_interaction' || cases.length === 0 || cases.some(({ missingInput }) => missingInput)) return true;
  return type === 'file_comparison' && (expectedFiles.length === 0 || !expectedFiles.every(isReference));
}

/** Runs a criterion's commands and scores it: by rule if one settles it, or else by the model, if there is one. */
export async function judgeCriterion(criterion: Criterion, context: JudgeContext): Promise<Judgment> {
  const { ruling, evidence, isBlocked } = await examine(criterion, context);
  const { score, explanation } = ruling;
  if (score !== null) return { score, by: 'rule', explanation, evidence, transcript: null };
  if (context.client && !isBlocked)
    return new ModelJudge(criterion, `${evidence}\n\n${explanation}`.trim(), context.client, context).judge();
  const why = isBlocked ? explanation : `${explanation} ${NEEDS_MODEL}`;
  return { score: null, by: null, explanation: why, evidence, transcript: null };
}

interface Examined {
  ruling: Ruling;
  evidence: string;
  /** The project had no fair chance, so a model could only guess. */
  isBlocked?: boolean;
}

async function examine(criterion: Criterion, context: JudgeContext): Promise<Examined> {
  const { cases } = criterion;
  if (cases.length === 0) return { ruling: undecided('It has no command to run.'), evidence: '' };
  const missing = cases.find(({ missingInput }) => missingInput)?.missingInput;
  if (missing) {
    const evidence = `These were not run:\n${cases.map(({ command }) => `$ ${command}`).join('\n')}`;
    return { ruling: undecided(`The input file ${missing} is missing, so nothing was run.`), evidence };
  }

  const { workspace } = placesIn(context.folder);
  const before = new Files(workspace);
  const [references, declared] = [readReferences(criterion, before), declaredPackages(before)];
  const runs = await runCases(cases, context);
  const after = new Files(workspace);
  const evidence = [
    ...runs.map((run) => describeRun(run, 2 * Math.ceil(OUTPUT_CHARACTERS / 2 / runs.length))),
    `Files written: ${clip(after.writtenSince(before).join(', '), 2000) || 'none'}`,
  ].join('\n\n');

  const obstacle = obstacleIn(runs, criterion, before, declared);
  if (obstacle) return { ruling: undecided(obstacle), evidence, isBlocked: true };
  const ruling = await ruleOn({ criterion, runs, references, before, after });
  const lack = (ruling.score === 0 || ruling.score === 1) && missingInputFile(criterion, before, after);
  return lack ? { ruling: undecided(lack), evidence, isBlocked: true } : { ruling, evidence };
}

async function ruleOn(observed: Observation): Promise<Ruling> {
  const { type, expectedFiles } = observed.criterion;
  if (type === 'unit_test') return ruleOnTests(observed.runs, observed.after);
  if (type === 'file_comparison' && expectedFiles.length > 0) return ruleOnFiles(observed);
  return undecided('What it expects is written in prose.');
}
