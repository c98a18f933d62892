import { UNJUDGED, type UnitReport, type Verdict } from '../../../dags/verdicts.js';
import { POINTS } from '../task/points.js';
import type { Unit } from '../../../tasks/task.js';
import type { UnitRun } from '../../../checks/session.js';
import type { Judgment } from './judgment.js';

export function unitRunOf(unit: Unit, judgment: Judgment): UnitRun {
  const { score, by, explanation, evidence } = judgment;
  const verdict = score === null ? 'Unjudged' : `Score ${score} of 2, by ${by}`;
  const text = `${[unit.title, `${verdict}: ${explanation}`, evidence].filter(Boolean).join('\n\n')}\n`;
  return { report: reportOf(judgment), log: { name: `units/${unit.id}`, text } };
}

function reportOf({ score, explanation }: Judgment): UnitReport {
  if (score === null) return { tests: new Map(), fault: UNJUDGED + explanation };
  const verdicts = POINTS.map((point, index): [string, Verdict] => [point, score > index ? 'passed' : 'failed']);
  return { tests: new Map(verdicts), fault: null };
}
