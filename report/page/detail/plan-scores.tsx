import type { ReactElement } from 'react';
import type { PlanScores } from '../../../dags/plan-comparison.js';
import { percent } from '../../../traces/figures.js';
import { Figure } from '../ui/marks.js';

export function Scores({ scores }: { scores: PlanScores | null }): ReactElement {
  if (!scores)
    return (
      <p className="notice">
        The graph is too large to score here. The plan’s scores are in the trial’s <code>result.json</code>.
      </p>
    );
  const shown = (score: number | null): string => score?.toFixed(2) ?? '–';
  return (
    <dl className="figures">
      <Figure
        label="Edge F1"
        value={shown(scores.edgeF1)}
        note={`precision ${percent(scores.edgePrecision)}, recall ${percent(scores.edgeRecall)}`}
      />
      <Figure label="Chain F1" value={shown(scores.chainF1)} note="the edge F1 of knowing only the order" />
      <Figure label="Closure F1" value={shown(scores.closureF1)} note="over paths of any length" />
      <Figure label="Reduced F1" value={shown(scores.reducedF1)} note="without implied edges" />
      <Figure label="Layer correlation" value={shown(scores.layerRho)} note="Spearman’s, over shared units" />
      <Figure
        label="Critical path ratio"
        value={shown(scores.criticalPathRatio)}
        note="the plan’s layers / its nodes"
      />
      <Figure label="Width ratio" value={shown(scores.widthRatio)} note="its widest layer / the task’s" />
    </dl>
  );
}
