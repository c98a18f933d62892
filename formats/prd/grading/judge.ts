import { placesIn } from '../../../sandbox/sandbox.js';
import type { Criterion } from '../task/criteria.js';
import { isReference, readReferences, ruleOnFiles, type Scene } from './file-rule.js';
import { Files } from './files.js';
import { open, type Judgment, type Ruling, type Venue } from './judgment.js';
import { ModelJudge } from './model-judge.js';
import { declaredPackages, missingInputFile, obstacleIn } from './obstacles.js';
import { clip, describeRun, runCases } from './runs.js';
import { ruleOnTests } from './test-rule.js';

export type { Judgment, Transcript, Venue } from './judgment.js';

const OUTPUT_CHARACTERS = 24_000;

/** Whether no rule could ever give it full marks. */
export function needsModel({ type, cases, expectedFiles }: Criterion): boolean {
  if (type === 'shell_interaction' || cases.length === 0 || cases.some(({ missingInput }) => missingInput)) return true;
  return type === 'file_comparison' && (expectedFiles.length === 0 || !expectedFiles.every(isReference));
}

/** Runs a criterion's commands and scores it: by rule if one settles it, or else by the model, if there is one. */
export async function judgeCriterion(criterion: Criterion, venue: Venue): Promise<Judgment> {
  const { ruling, evidence, isBlocked } = await examine(criterion, venue);
  const { score, explanation } = ruling;
  if (score !== null) return { score, by: 'rule', explanation, evidence, transcript: null };
  if (venue.client && !isBlocked)
    return new ModelJudge(criterion, `${evidence}\n\n${explanation}`.trim(), venue.client, venue).judge();
  const why = isBlocked ? explanation : `${explanation} It needs a model.`;
  return { score: null, by: null, explanation: why, evidence, transcript: null };
}

interface Examined {
  ruling: Ruling;
  evidence: string;
  /** The project had no fair chance, so a model could only guess. */
  isBlocked?: boolean;
}

async function examine(criterion: Criterion, venue: Venue): Promise<Examined> {
  const { cases } = criterion;
  if (cases.length === 0) return { ruling: open('It has no command to run.'), evidence: '' };
  const missing = cases.find(({ missingInput }) => missingInput)?.missingInput;
  if (missing) {
    const evidence = `These were not run:\n${cases.map(({ command }) => `$ ${command}`).join('\n')}`;
    return { ruling: open(`The input file ${missing} is missing, so nothing was run.`), evidence };
  }

  const { workspace } = placesIn(venue.folder);
  const before = new Files(workspace);
  const [references, declared] = [readReferences(criterion, before), declaredPackages(before)];
  const runs = await runCases(cases, venue);
  const after = new Files(workspace);
  const evidence = [
    ...runs.map((run) => describeRun(run, 2 * Math.ceil(OUTPUT_CHARACTERS / 2 / runs.length))),
    `Files written: ${clip(after.writtenSince(before).join(', '), 2000) || 'none'}`,
  ].join('\n\n');

  const obstacle = obstacleIn(runs, criterion, before, declared);
  if (obstacle) return { ruling: open(obstacle), evidence, isBlocked: true };
  const ruling = await ruleOn({ criterion, runs, references, before, after });
  const lack = (ruling.score === 0 || ruling.score === 1) && missingInputFile(criterion, before, after);
  return lack ? { ruling: open(lack), evidence, isBlocked: true } : { ruling, evidence };
}

async function ruleOn(scene: Scene): Promise<Ruling> {
  const { type, expectedFiles } = scene.criterion;
  if (type === 'unit_test') return ruleOnTests(scene.runs, scene.after);
  if (type === 'file_comparison' && expectedFiles.length > 0) return ruleOnFiles(scene);
  return open('What it expects is written in prose.');
}
