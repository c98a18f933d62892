import type { ReactElement } from 'react';
import { counted, shortHash } from '../../../traces/figures.js';
import type { AuditData } from '../../data/audit.js';
import type { PageRoute } from '../route.js';
import { UNFINISHED, useUnfinished } from '../runs.js';
import { Log } from '../ui/log.js';
import { Figure } from '../ui/marks.js';
import { WithData } from '../ui/part.js';
import { Capped } from './capped.js';
import { FindingDetail } from './finding.js';
import { FindingList } from './findings.js';
import './overview.css';

export function AuditView({ route: { run, item } }: { route: PageRoute & { run: string } }): ReactElement {
  return (
    <WithData name="audit" run={run}>
      {(data) => {
        const { commits, groups, error } = data;
        const selected = item === undefined ? groups[0] : groups.find(({ id }) => id === item);
        return (
          <>
            <Verdict {...data} run={run} />
            {error && <Log run={run} excerpt={error} label="Why the audit stopped" />}
            <Figures {...data} />
            {item !== undefined && !selected && <p className="notice warn">This audit has no finding named {item}.</p>}
            {groups.length > 0 && (
              <div className="overview-split">
                <FindingList run={run} commits={commits} groups={groups} selected={selected} />
                {selected && (
                  <FindingDetail
                    key={selected.id}
                    run={run}
                    commits={commits}
                    group={selected}
                    isChosen={item !== undefined}
                  />
                )}
              </div>
            )}
            <Coverage {...data} />
            <NoFindings {...data} />
          </>
        );
      }}
    </WithData>
  );
}

function Verdict({ repository, commits, finished, metrics, error, run }: AuditData & { run: string }): ReactElement {
  const unfinished = useUnfinished(run);
  const isRunning = !finished && unfinished === UNFINISHED.running;
  const { open, testedCommits, hiddenCommits } = metrics;
  const isClean = finished && open + metrics.blocking === 0;
  const found = `${open > 0 ? counted(open, 'open finding') : 'Nothing open'} in ${counted(commits.length, 'commit')}`;
  return (
    <header className={`notice overview-title ${isClean ? 'good' : isRunning ? 'info' : 'bad'}`}>
      <h1>
        <span aria-hidden>{isClean ? '✓' : finished ? '✗' : isRunning ? unfinished.sign : '!'} </span>
        {finished
          ? found
          : isRunning
            ? `This audit ${unfinished.state}`
            : `This audit ${error ? 'failed' : unfinished.state}, so it vouches for nothing`}
      </h1>
      <p>
        {repository}, <code>{`${shortHash(commits[0]!.hash)}..${shortHash(commits.at(-1)!.hash)}`}</code>.
        {!finished && !error && ` ${unfinished.advice}`}
        {finished &&
          testedCommits < commits.length &&
          ' Not every commit was tested, so what broke and was repaired between two tested ones is not seen.'}
        {hiddenCommits > 0 && ` Merges hide ${counted(hiddenCommits, 'commit')}, which --all-commits walks.`}
      </p>
    </header>
  );
}

function Figures({ finished, commits, closed, metrics }: AuditData): ReactElement {
  const { open, testedCommits, obligations, testRuns, cachedRuns } = metrics;
  const soFar = finished ? '' : ' so far';
  return (
    <dl className="figures">
      <Figure label={`Open${soFar}`} value={finished || open > 0 ? open : 'unknown'} />
      <Figure label={`Repaired or accepted${soFar}`} value={closed} />
      <Figure label="Commits tested" value={`${testedCommits} of ${commits.length}`} />
      <Figure label="Obligations" value={obligations} note="tests that have passed" />
      <Figure label="Test runs" value={testRuns} note={`${cachedRuns} more known already`} />
    </dl>
  );
}

function Coverage({ ran, leftOut, uncommitted }: AuditData): ReactElement | null {
  if (!ran) return null;
  const commands = [ran.setup, ran.build, ...ran.suites.map(({ command }) => command)].filter(Boolean);
  return (
    <section className="card" aria-label="What was tested">
      <h2>What was tested</h2>
      <p>
        At the last tested commit, {ran.passed} passed, {ran.failed} failed and {ran.skipped}{' '}
        {ran.skipped === 1 ? 'was' : 'were'} skipped.
        {uncommitted > 0 && ` Uncommitted changes in ${counted(uncommitted, 'file')} were not tested.`}
      </p>
      {leftOut.map((sentence) => (
        <p key={sentence} className="notice warn">
          Left out: {sentence}
        </p>
      ))}
      <details>
        <summary>The commands</summary>
        <pre className="overview-diff">{commands.join('\n')}</pre>
      </details>
    </section>
  );
}

/** What the audit noticed, and holds against no commit. */
function NoFindings({ renamed, flaky }: AuditData): ReactElement {
  return (
    <div className="overview-columns">
      {renamed.length > 0 && (
        <section className="card" aria-label="Renamed tests">
          <h2>Renamed or moved, and not dropped: {counted(renamed.length, 'test')}</h2>
          <Capped items={renamed} most={5}>
            {({ from, to, commit }, position) => (
              <p key={position}>
                <code className="muted">{shortHash(commit)}</code> {from} <span className="muted">became</span> {to}
              </p>
            )}
          </Capped>
        </section>
      )}
      {flaky.length > 0 && (
        <section className="card" aria-label="Flaky tests">
          <h2>Flaky, and no finding: {counted(flaky.length, 'test')}</h2>
          <Capped items={flaky} most={5}>
            {(test) => <p key={test}>{test}</p>}
          </Capped>
        </section>
      )}
    </div>
  );
}
