import type { ReactElement } from 'react';
import type { CriterionData } from '../../data/judging.js';
import { Log } from '../ui/log.js';
import { Badge } from '../ui/marks.js';

const SCORES = [
  { sign: '✗', tone: 'bad' },
  { sign: '◐', tone: 'warn' },
  { sign: '✓', tone: 'good' },
] as const;

export function ScoreBadge({ of: score }: { of: CriterionData['score'] }): ReactElement {
  return score === null ? (
    <Badge tone="quiet" sign="?">
      unjudged
    </Badge>
  ) : (
    <Badge {...SCORES[score]}>{score} of 2</Badge>
  );
}

export function CriterionDetail({ run, criterion }: { run: string; criterion: CriterionData }): ReactElement {
  const { metric, type, score, scores, label, by, explanation, evidence, evidenceText } = criterion;
  return (
    <section className="card" aria-label="The selected criterion">
      <div className="row">
        <h2>{metric}</h2>
        <ScoreBadge of={score} />
      </div>
      <p className="muted">
        {[
          type.replaceAll('_', ' '),
          by && `judged by a ${by}`,
          scores.length > 1 && `its passes gave ${scores.map((pass) => pass ?? 'none').join(', ')}`,
          label !== null && `its label is ${label}${label === score ? '' : ', which differs'}`,
        ]
          .filter(Boolean)
          .join(' · ')}
      </p>
      {explanation.leftOut > 0 ? (
        <Log run={run} excerpt={explanation} label="Explanation" />
      ) : (
        <p>{explanation.text}</p>
      )}
      {evidence !== null && (
        <h3>
          Evidence <code className="muted">{evidence}</code>
        </h3>
      )}
      {evidenceText && <Log run={run} excerpt={evidenceText} label="Evidence" />}
      {evidence !== null && !evidenceText && <p className="muted">This report does not hold that file.</p>}
    </section>
  );
}
