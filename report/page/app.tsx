import { useEffect, type ReactElement } from 'react';
import type { Index } from '../data/reporter.js';
import { AuditView } from './overview/audit.js';
import { ComparisonView } from './overview/comparison.js';
import { JudgingView } from './overview/judging.js';
import { RunView } from './overview/run.js';
import { RouteLink, useRoute, type PageRoute } from './route.js';
import { isLive, useIsConnected } from './source.js';
import { TrialView } from './trial/trial.js';
import { Badge } from './ui/marks.js';
import { ThemeButton } from './ui/theme.js';

const KINDS = { run: 'run', audit: 'audit', judging: 'judged PRD' };

export function App({ index: { runs } }: { index: Index }): ReactElement {
  const typed = useRoute();
  // With only one run, or one trial, there is nothing to choose.
  const run =
    runs.find(({ name }) => name === typed.run) ?? (typed.run === undefined && runs.length === 1 ? runs[0] : undefined);
  const trial = typed.trial ?? (run?.trials.length === 1 ? run.trials[0] : undefined);
  const route = { ...typed, run: run?.name, trial };
  useEffect(() => {
    document.title = [trial, run?.name, 'Pawl'].filter(Boolean).join(' · ');
    scrollTo(0, 0);
  }, [trial, run?.name]);

  return (
    <>
      <header className="bar">
        <nav aria-label="Where you are">
          <RouteLink to={{}} className="brand">
            Pawl
          </RouteLink>
          {run && <RouteLink to={{ run: run.name }}>{run.name}</RouteLink>}
          {run && trial && <RouteLink to={{ run: run.name, trial }}>{trial}</RouteLink>}
        </nav>
        {isLive && <Connection />}
        <ThemeButton />
      </header>
      <main key={`${route.run} ${trial}`}>
        {typed.run !== undefined && !run && <p className="notice bad">This report has no run named {typed.run}.</p>}
        {run ? <Subject kind={run.kind} route={{ ...route, run: run.name }} /> : <Runs runs={runs} />}
      </main>
    </>
  );
}

function Subject({
  kind,
  route,
}: {
  kind: Index['runs'][number]['kind'];
  route: PageRoute & { run: string };
}): ReactElement {
  if (kind === 'audit') return <AuditView route={route} />;
  if (kind === 'judging') return <JudgingView route={route} />;
  return route.trial === undefined ? <RunView route={route} /> : <TrialView route={{ ...route, trial: route.trial }} />;
}

function Runs({ runs }: Index): ReactElement {
  if (runs.length === 0)
    return <p className="notice">There is no run in runs/ yet. One will show here as soon as it starts.</p>;
  const isCompared = runs.filter(({ kind }) => kind === 'run').length > 1;
  const listed = runs.filter(({ kind }) => !isCompared || kind !== 'run');
  return (
    <>
      {isCompared && <ComparisonView />}
      {listed.length > 0 && (
        <section className="card">
          <h2>{isCompared ? 'Also in this report' : 'In this report'}</h2>
          <ul>
            {listed.map(({ name, kind }) => (
              <li key={name}>
                <RouteLink to={{ run: name }}>{name}</RouteLink> <span className="muted">{KINDS[kind]}</span>
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}

function Connection(): ReactElement {
  return (
    <span role="status">
      {useIsConnected() ? (
        <Badge tone="good" sign="●">
          live
        </Badge>
      ) : (
        <Badge tone="bad" sign="!">
          pawl view has stopped
        </Badge>
      )}
    </span>
  );
}
