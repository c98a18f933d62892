import type { ReactElement } from 'react';
import { compact, counted, dollars, percent } from '../../../traces/figures.js';
import type { RunData } from '../../data/run.js';
import type { PageRoute } from '../route.js';
import { useRun } from '../runs.js';
import { ForkOrigin } from '../ui/fork.js';
import { Figure } from '../ui/marks.js';
import { Rewards } from '../ui/rewards.js';
import { WithData } from '../ui/part.js';
import { Causes } from './causes.js';
import { intervalText } from './interval.js';
import { IsolatedUnits } from './isolated.js';
import './overview.css';
import { Protocol, protocolMeaning } from './protocol.js';
import { TrialTable } from './trial-table.js';
import { UnscoredTrials } from './unscored.js';

export function RunView({ route }: { route: PageRoute & { run: string } }): ReactElement {
  const { run } = route;
  const isIsolated = useRun(run)?.variant === 'isolated';
  return (
    <WithData name="run" run={run}>
      {(data) => (
        <>
          <header className="overview-title">
            <div className="row">
              <h1>
                {data.rows.length === 0
                  ? 'No trial has a score'
                  : `${data.summary.resolved} of ${counted(data.rows.length, 'scored trial')} resolved`}
              </h1>
              <Protocol {...data.summary} />
            </div>
            <p className="muted">
              {data.setup.join(' · ')}. {protocolMeaning(data.summary)}
              {isIsolated && ' Each trial is one unit alone, begun from its ancestors’ gold.'}
            </p>
          </header>
          {data.summary.warnings.map((warning) => (
            <p key={warning} className="notice warn">
              {warning}
            </p>
          ))}
          {data.forkedFrom && <ForkOrigin origin={data.forkedFrom} recurrence={data.summary.recurrence} />}
          <Figures {...data} isIsolated={isIsolated} />
          {isIsolated && data.rows.length > 0 && <IsolatedUnits run={run} rows={data.rows} />}
          <div className="overview-columns">
            {data.causes.length > 0 && <Causes causes={data.causes} />}
            {data.unscored.length > 0 && <UnscoredTrials run={run} groups={data.unscored} />}
          </div>
          {data.rows.length > 0 && <TrialTable route={route} rows={data.rows} />}
        </>
      )}
    </WithData>
  );
}

function Figures({ summary, tokens, isIsolated }: RunData & { isIsolated: boolean }): ReactElement {
  const { resolveInterval, firstRoundInterval, errors, unfinished, usage } = summary;
  return (
    <dl className="figures">
      <Figure
        label={isIsolated ? 'Units done alone' : 'Resolve rate, over tasks'}
        value={percent(summary.resolveRate)}
        note={resolveInterval && `95% interval ${intervalText(resolveInterval)}`}
      />
      <Figure
        label="Resolved in round 1"
        value={percent(summary.firstRoundResolveRate)}
        note={firstRoundInterval && `95% interval ${intervalText(firstRoundInterval)}`}
      />
      {!isIsolated && <Figure label="Units done" value={percent(summary.unitPassRate)} note="of those with tests" />}
      <Figure label="Gain rate" value={percent(summary.gainRate)} note="of the tests that failed at the start" />
      <Rewards rewards={summary.rewards} note="mean over tasks" />
      <Figure label="Regression rate" value={percent(summary.settledRegressionRate)} note="at settled checkpoints" />
      <Figure
        label="Trials left out of the rates"
        value={errors + unfinished}
        note={`${counted(errors, 'error')}, ${unfinished} unfinished`}
      />
      {usage.steps === 0 ? (
        <Figure label="Cost" value="unknown" note="no model call went through the gateway" />
      ) : (
        <Figure
          label="Cost"
          value={usage.cost === null ? 'unknown' : dollars(usage.cost)}
          note={tokens !== null && `${compact(tokens)} tokens`}
        />
      )}
    </dl>
  );
}
