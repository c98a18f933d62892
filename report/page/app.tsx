import { useEffect, useLayoutEffect, type ReactElement } from 'react';
import { runNamed } from '../data/keys.js';
import type { Index, IndexedRun } from '../data/reporter.js';
import { AuditView } from './overview/audit.js';
import { DamagedRun } from './overview/damage.js';
import { Home } from './overview/home.js';
import { JudgingView } from './overview/judging.js';
import { RunView } from './overview/run.js';
import { RouteLink, useRoute, type PageRoute } from './route.js';
import { RunsContext } from './runs.js';
import { isLive, useIsConnected } from './source.js';
import { TrialView } from './trial/trial.js';
import { Badge } from './ui/marks.js';
import { ThemeButton } from './ui/theme.js';

/** Each run's page as it was left, so that the way back to it keeps its filter and order. */
const lastSeen = new Map<string, PageRoute>();

export function App({ index: { runs } }: { index: Index }): ReactElement {
  const typed = useRoute();
  // With only one run, or one trial, there is nothing to choose.
  const run = typed.run === undefined && runs.length === 1 ? runs[0] : runNamed(runs, typed.run);
  const trial = typed.trial ?? (run?.trials.length === 1 ? run.trials[0] : undefined);
  const route = { ...typed, run: run?.name, trial };
  useEffect(() => {
    if (run && trial === undefined) lastSeen.set(run.name, route);
  });
  useLayoutEffect(() => {
    document.title = [trial, run?.name, 'Pawl'].filter(Boolean).join(' · ');
    scrollTo(0, 0);
  }, [trial, run?.name]);

  return (
    <RunsContext value={runs}>
      <header className="bar">
        <nav aria-label="Where you are">
          <RouteLink to={{}} className="brand">
            Pawl
          </RouteLink>
          {run && <RouteLink to={lastSeen.get(run.name) ?? { run: run.name }}>{run.name}</RouteLink>}
          {run && trial && <RouteLink to={{ run: run.name, trial }}>{trial}</RouteLink>}
        </nav>
        {isLive && <Connection />}
        <ThemeButton />
      </header>
      <main key={`${route.run} ${trial}`}>
        {typed.run !== undefined && !run && <p className="notice bad">This report has no run named {typed.run}.</p>}
        {run ? <Subject run={run} route={{ ...route, run: run.name }} /> : <Home runs={runs} />}
      </main>
    </RunsContext>
  );
}

function Subject({ run, route }: { run: IndexedRun; route: PageRoute & { run: string } }): ReactElement {
  if (run.damaged?.some(({ trial }) => route.trial === undefined || trial === route.trial))
    return <DamagedRun run={run} />;
  if (run.kind === 'audit') return <AuditView route={route} />;
  if (run.kind === 'judging') return <JudgingView route={route} />;
  return route.trial === undefined ? <RunView route={route} /> : <TrialView route={{ ...route, trial: route.trial }} />;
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
