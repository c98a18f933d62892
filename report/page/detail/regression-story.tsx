import type { ReactElement } from 'react';
import type { Breakage, BrokenTest, Detail, RegressionsData } from '../../data/regressions.js';
import { navigate, RouteLink, type PageRoute } from '../route.js';
import { Log } from '../ui/log.js';
import { Badge } from '../ui/marks.js';
import { useReveal } from '../ui/reveal.js';
import { DiffView } from './diff.js';
import { EntryView, FullTextLink } from './entry.js';

interface Props {
  route: PageRoute & { run: string };
  breakage: Breakage;
  test: BrokenTest;
  diffs: RegressionsData['diffs'];
}

export function Fate({ isUndone, isRepaired }: { isUndone: boolean; isRepaired: boolean }): ReactElement {
  if (isUndone)
    return (
      <Badge tone="warn" sign="↶">
        undone
      </Badge>
    );
  return isRepaired ? (
    <Badge tone="good" sign="✓">
      repaired
    </Badge>
  ) : (
    <Badge tone="bad" sign="✗">
      still broken
    </Badge>
  );
}

export function RegressionStory(props: Props): ReactElement {
  const { route, breakage, test, diffs } = props;
  const { unit, brokeAt, round, isUndone, tests, detail, log } = breakage;
  const story = useReveal<HTMLDivElement>(route.regression);
  return (
    <div className="stack" ref={story}>
      <section className="card" aria-label="The failing test">
        <div className="row">
          <h2>
            {unit}: {test.test}
          </h2>
          <Fate isUndone={isUndone} isRepaired={test.fixedAt !== null} />
        </div>
        <p className="muted">
          It broke at checkpoint {brokeAt}, in round {round}.
        </p>
        {tests.length > 1 && (
          <label className="row">
            {tests.length} tests of this unit broke together:
            <select value={test.index} onChange={({ target }) => navigate({ ...route, regression: target.value })}>
              {tests.map(({ index, test }) => (
                <option key={index} value={index}>
                  {test}
                </option>
              ))}
            </select>
          </label>
        )}
        {detail && <Output run={route.run} detail={detail} index={test.index} />}
        {!detail && <p className="muted">This report had no room or time left for the details of this one.</p>}
        {!detail && log && <FullTextLink run={route.run} path={log} />}
      </section>
      <section className="card" aria-label="The change that broke it">
        <h2>The change that broke it</h2>
        {test.firstBad && <FirstBad {...test.firstBad} />}
        <DiffView diff={diffs[brokeAt]} />
      </section>
      <Doing {...props} />
      <section className="card" aria-label="The repair">
        <h2>The repair</h2>
        <p>{repairOf(breakage, test)}</p>
        {test.fixedAt !== null && <DiffView diff={diffs[test.fixedAt]} />}
      </section>
    </div>
  );
}

function FirstBad({ snapshot, agentMs, files }: NonNullable<BrokenTest['firstBad']>): ReactElement {
  return (
    <p className="notice info">
      This checkpoint covers several snapshots. By bisection, the test first fails at snapshot {snapshot}, after{' '}
      {spanOf(agentMs)} of the agent’s time{files.length > 0 && `, which changed ${files.join(', ')}`}. The diff is of
      the whole checkpoint.
    </p>
  );
}

function Output({
  run,
  detail: { output, failures },
  index,
}: {
  run: string;
  detail: Detail;
  index: number;
}): ReactElement {
  if (!output) return <p className="muted">The run’s folder holds no output of this test.</p>;
  const whole = <Log run={run} excerpt={output} label="The output of the unit’s tests" />;
  const failure = failures[index];
  if (!failure) return whole;
  return (
    <>
      <Log run={run} excerpt={failure} label="The test’s output" />
      <details>
        <summary>The output of all the unit’s tests</summary>
        {whole}
      </details>
    </>
  );
}

function Doing({ route, breakage: { round, detail } }: Props): ReactElement {
  const { entries = [], call = null } = detail?.doing ?? {};
  return (
    <section className="card" aria-label="What the agent was doing">
      <h2>What the agent was doing</h2>
      <p>
        It was in round {round}
        {detail?.workingOn.length ? `, working on ${detail.workingOn.join(', ')}` : ''}.{' '}
        <RouteLink to={{ ...route, tab: 'transcript', round: String(round), item: call?.toString() }}>
          Read the transcript
        </RouteLink>
      </p>
      {entries.length > 0 && (
        <p className="muted small">
          {call === null
            ? 'The trace does not place the snapshot within the round, so some of this may have come after it.'
            : 'Its last acts before the snapshot:'}
        </p>
      )}
      {entries.map((entry, position) => (
        <EntryView key={position} run={route.run} entry={entry} />
      ))}
    </section>
  );
}

function repairOf({ isUndone, round }: Breakage, { fixedAt, repairMs }: BrokenTest): string {
  if (isUndone) return `The ratchet rolled round ${round} back, so there was nothing to repair.`;
  if (fixedAt === null) return 'There is none: the test has not passed since.';
  const took = repairMs === null ? '' : `, after ${spanOf(repairMs)} of the agent’s time`;
  return `It passed again at checkpoint ${fixedAt}${took}.`;
}

function spanOf(ms: number): string {
  if (ms < 90_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 5_400_000 ? `${Math.round(ms / 60_000)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}
