import prettyMs from 'pretty-ms';
import type { ReactElement } from 'react';
import { counted, shortHash } from '../../../traces/figures.js';
import type { Commit, FindingGroup } from '../../data/audit.js';
import { Log } from '../ui/log.js';
import { Badge } from '../ui/marks.js';
import { useReveal } from '../ui/reveal.js';
import { FATES, KINDS } from './audit-words.js';
import { Capped } from './capped.js';

interface Props {
  run: string;
  commits: Commit[];
  group: FindingGroup;
  /** Whether the reader chose it. Otherwise it is on show as the first. */
  isChosen: boolean;
}

export function FindingDetail({ run, commits, group, isChosen }: Props): ReactElement {
  const { kind, fate, brokeAt, fixedAt, testsFrom, repairMs, reason, tests, log } = group;
  const detail = useReveal(isChosen ? group.id : undefined);
  return (
    <section ref={detail} className="card" aria-label="The selected finding">
      <div className="row">
        <h2>
          {shortHash(commits[brokeAt]!.hash)}: {KINDS[kind].name}
        </h2>
        <Badge {...FATES[fate]}>{fate}</Badge>
      </div>
      <p className="muted">
        {fate === 'preexisting' ? 'It was so at the baseline already, so no commit is to blame.' : KINDS[kind].meaning}
      </p>
      <dl className="overview-facts">
        <CommitFact label={fate === 'preexisting' ? 'Baseline' : 'Commit'} commit={commits[brokeAt]!} />
        {testsFrom !== null && <CommitFact label="Test from" commit={commits[testsFrom]!} />}
        {fixedAt === null ? (
          <>
            <dt>Repair</dt>
            <dd>{fate === 'accepted' ? 'None. The change is accepted as meant.' : 'None yet.'}</dd>
          </>
        ) : (
          <CommitFact label="Repair" commit={commits[fixedAt]!} afterMs={repairMs} />
        )}
      </dl>
      {reason && <Log run={run} excerpt={reason} label="The reason" />}
      {tests.length > 0 && <h3>{counted(tests.length, 'test')}</h3>}
      <Capped items={tests} most={8}>
        {({ name, failure, diff }, position) =>
          (failure ?? diff) ? (
            <details key={position} open={position === 0}>
              <summary>{name}</summary>
              {diff && <TestDiff diff={diff} test={name} />}
              {failure && <Log run={run} excerpt={failure} label={`The failure of ${name}`} />}
            </details>
          ) : (
            <p key={position}>{name}</p>
          )
        }
      </Capped>
      {log && (
        <details>
          <summary>
            <strong>The log of the test run</strong>
          </summary>
          <Log run={run} excerpt={log} label="The log" />
        </details>
      )}
    </section>
  );
}

function TestDiff({ diff, test }: { diff: string; test: string }): ReactElement {
  const classOf = (line: string): string | undefined =>
    ({ '+': 'added', '-': 'removed', '@': 'muted' })[line.charAt(0)];
  return (
    <pre className="overview-diff" role="group" tabIndex={0} aria-label={`The edit to ${test}`}>
      {diff.split('\n').map((line, position) => (
        <div key={position} className={classOf(line)}>
          {line}
        </div>
      ))}
    </pre>
  );
}

function CommitFact(props: { label: string; commit: Commit; afterMs?: number | null }): ReactElement {
  const { label, commit, afterMs } = props;
  return (
    <>
      <dt>{label}</dt>
      <dd>
        <code>{shortHash(commit.hash)}</code> {commit.subject}
        <p className="muted small">
          {commit.author}, {commit.date}
          {typeof afterMs === 'number' && `, after ${prettyMs(afterMs, { unitCount: 2 })}`}
        </p>
      </dd>
    </>
  );
}
