import type { ReactElement } from 'react';
import { isParallelLoop } from '../../../dags/loops.js';
import { counted, percent } from '../../../traces/figures.js';
import { feedbackLabel, loopLabel } from '../../../traces/results/trial-profile.js';
import type { TrialData } from '../../data/trial.js';
import { RouteLink } from '../route.js';
import { useUnfinished } from '../runs.js';
import { ForkOrigin } from '../ui/fork.js';
import { Badge, Figure, MARKS } from '../ui/marks.js';
import { OutcomeMark } from '../ui/outcome.js';
import { Rewards } from '../ui/rewards.js';
import { Spending } from './spending.js';
import { toRegression, type TrialProps } from './standing.js';
import { whyItStopped } from './words.js';

const MOST_LISTED = 3;

export function Heading({ data, route }: TrialProps): ReactElement {
  const { task, attempt, outcome, agent, model, protocol, feedback, unknown, error, upstream } = data.result;
  const { forkedFrom, isolatedUnit, isolatedFrom, isolatedLayer } = data.result;
  const unfinished = useUnfinished(route.run);
  const facts = [
    `attempt ${attempt}`,
    `agent ${agent}${model ? ` (${model})` : ''}`,
    `loop ${loopLabel(data.result)}`,
    `${protocol} protocol`,
    feedback.length > 0 && `feedback ${feedbackLabel(feedback)}`,
    data.result.showGraph && 'the graph was shown',
    unknown && 'imported',
  ];
  return (
    <>
      <div className="row trial-title">
        <h1>{task}</h1>
        <OutcomeMark run={route.run} outcome={outcome} />
        <span className="muted">{facts.filter(Boolean).join(' · ')}</span>
      </div>
      <div className={`notice trial-verdict ${(outcome === 'unfinished' ? unfinished : MARKS[outcome]).tone}`}>
        <p className="trial-stop">{whyItStopped(data, unfinished)}</p>
        {error && <pre className="log">{error}</pre>}
        {upstream?.difference && <p>LoopsBench’s verdict differs: {upstream.difference}.</p>}
        {data.head !== null && <Broken data={data} route={route} />}
      </div>
      {forkedFrom && <ForkOrigin origin={forkedFrom} recurrence={data.recurrence} />}
      {isolatedUnit !== undefined && (
        <p className="notice">
          This trial is the unit {isolatedUnit} alone, from layer {isolatedLayer} of {isolatedFrom}. It began from its
          ancestors’ gold, and saw only its own requirement.
        </p>
      )}
      {data.head !== null && <Figures data={data} />}
    </>
  );
}

function Broken({ data: { regressions, undoneRounds, result }, route }: TrialProps): ReactElement {
  if (result.metrics.regressionEvents === null) return <p>Its files do not say whether it broke anything.</p>;
  const undone = undoneRounds > 0 && ` The ratchet undid ${counted(undoneRounds, 'round')} that broke something.`;
  if (regressions.length === 0)
    return <p>{undone ? `The work that was kept broke nothing.${undone}` : 'It broke nothing that had passed.'}</p>;
  const all = regressions.map((regression, index) => ({ ...regression, index }));
  const open = all.filter(({ fixedAt }) => fixedAt === null);
  const listed = [...open, ...all.filter(({ fixedAt }) => fixedAt !== null)].slice(0, MOST_LISTED);
  return (
    <>
      <p>
        It broke a passing test {all.length === 1 ? 'once' : counted(all.length, 'time')}, and left{' '}
        {open.length === 0 ? 'none' : open.length.toLocaleString('en-US')} broken.{undone}{' '}
        {all.length > listed.length && <RouteLink to={{ ...route, tab: 'regressions' }}>See all</RouteLink>}
      </p>
      <ul className="trial-list" aria-label="What it broke">
        {listed.map(({ unit, test, round, brokeAt, fixedAt, index }) => (
          <li key={index}>
            <Badge {...MARKS[fixedAt === null ? 'regressed' : 'done']}>
              {fixedAt === null ? 'still broken' : 'repaired'}
            </Badge>{' '}
            <RouteLink to={toRegression(route, index)}>
              {unit}: {test}
            </RouteLink>{' '}
            <span className="muted small">
              broke at checkpoint {brokeAt}, in{' '}
              {brokeAt <= (result.forkedFrom?.startsAt ?? -1) ? 'the original' : `round ${round}`}
            </span>
          </li>
        ))}
      </ul>
    </>
  );
}

function Figures({ data: { result, prd, units, done, head } }: { data: TrialData }): ReactElement {
  const { unitPassRate, testPassRate, gainRate, testsPassed, tests } = result.metrics;
  const { rounds, checkpoints } = result.metrics;
  const tested = units.filter(({ tested }) => tested).length;
  return (
    <dl className="figures">
      {prd && (
        <Figure
          label="PRD score"
          value={percent(prd.score)}
          note={`${prd.criteria - prd.unjudged} of ${prd.criteria} criteria judged`}
        />
      )}
      {unitPassRate !== null && (
        <Figure
          label="Units done"
          value={`${done[head!]} of ${tested}`}
          note={`${percent(unitPassRate)} of tested units`}
        />
      )}
      {testPassRate !== null && (
        <Figure
          label="Tests passing"
          value={`${testsPassed} of ${tests}`}
          note={`${percent(testPassRate)} of released tests`}
        />
      )}
      {gainRate !== null && (
        <Figure label="Gain rate" value={percent(gainRate)} note="of the tests that failed at the start" />
      )}
      <Rewards rewards={result.metrics.rewards} />
      {rounds !== null && (
        <Figure
          label={isParallelLoop(result.loop) ? 'Workers’ turns' : 'Rounds'}
          value={rounds}
          note={checkpoints !== null && `${counted(checkpoints, 'checkpoint')} kept`}
        />
      )}
      <Spending metrics={result.metrics} />
    </dl>
  );
}
