import type { ReactElement } from 'react';
import { counted, dollars, percent } from '../../../traces/figures.js';
import type { JudgingData } from '../../data/judging.js';
import type { PageRoute } from '../route.js';
import { useUnfinished } from '../runs.js';
import { Log } from '../ui/log.js';
import { Figure } from '../ui/marks.js';
import { WithData } from '../ui/part.js';
import { SelectableRow } from './choice.js';
import { CriterionDetail, ScoreBadge } from './criterion.js';
import './overview.css';

export function JudgingView({ route: { run, item } }: { route: PageRoute & { run: string } }): ReactElement {
  const unfinished = useUnfinished(run);
  return (
    <WithData name="judging" run={run}>
      {(data) => {
        const { criteria, error } = data;
        // Names need not be unique, so an item is a criterion's number in the plan.
        const selected =
          item === undefined
            ? (criteria.find(({ score }) => score !== null && score < 2) ?? criteria[0])
            : criteria[Number(item) - 1];
        return (
          <>
            <Title {...data} />
            {!data.finished && (
              <p className={`notice ${error ? 'bad' : unfinished.tone}`}>
                This judging {error ? 'failed' : unfinished.state}, so its score is not final.
              </p>
            )}
            {error && <Log run={run} excerpt={error} label="Why the judging stopped" />}
            <Figures {...data} />
            {item !== undefined && !selected && <p className="notice warn">This judging has no criterion {item}.</p>}
            <div className="overview-split">
              <section className="card">
                <h2>Criteria</h2>
                <ol className="overview-choices overview-long" aria-label="Criteria">
                  {criteria.map((criterion, position) => (
                    <SelectableRow
                      key={position}
                      to={{ run, item: String(position + 1) }}
                      isSelected={criterion === selected}
                    >
                      <div className="overview-criterion">
                        <span>
                          <ScoreBadge of={criterion.score} />
                        </span>
                        <div>
                          <strong>{criterion.metric}</strong>
                          <p className="overview-line muted small">{criterion.explanation.text}</p>
                        </div>
                      </div>
                    </SelectableRow>
                  ))}
                </ol>
              </section>
              {selected && <CriterionDetail key={item} run={run} criterion={selected} />}
            </div>
          </>
        );
      }}
    </WithData>
  );
}

function Title({ project, model, score, points, maxPoints }: JudgingData): ReactElement {
  return (
    <header className="overview-title">
      <h1>{score === null ? 'No criterion was judged' : `${points} of ${maxPoints} points`}</h1>
      <p className="muted">
        {project}, judged by rules{model === null ? ' alone, without a model' : ` and by ${model}`}.
      </p>
    </header>
  );
}

function Figures({ score, unjudged, criteria, agreement, alignment, modelCalls, cost }: JudgingData): ReactElement {
  return (
    <dl className="figures">
      <Figure label="Score" value={percent(score)} note="a criterion earns 0, 1 or 2 points" />
      <Figure
        label="Unjudged"
        value={`${unjudged} of ${criteria.length}`}
        note={unjudged > 0 && 'these earn no points'}
      />
      <Figure
        label="Agreement"
        value={percent(agreement?.rate ?? null)}
        note={agreement ? `${agreement.count} of ${agreement.of} alike in every pass` : 'needs --repeat 2 or more'}
      />
      <Figure
        label="Alignment"
        value={percent(alignment?.rate ?? null)}
        note={alignment ? `${alignment.count} of ${alignment.of} equal their label` : 'needs --labels'}
      />
      {modelCalls > 0 && (
        <Figure
          label="Cost"
          value={cost === null ? 'unknown' : dollars(cost)}
          note={counted(modelCalls, 'model call')}
        />
      )}
    </dl>
  );
}
