import * as Tabs from '@radix-ui/react-tabs';
import type { ReactElement } from 'react';
import { PlanView } from '../detail/plan.js';
import { RegressionsView } from '../detail/regressions.js';
import { TranscriptView } from '../detail/transcript.js';
import { navigate } from '../route.js';
import { WithData } from '../ui/part.js';
import { Heading } from './heading.js';
import { Overview } from './overview.js';
import type { TrialProps } from './standing.js';
import './trial.css';

const TABS = { overview: 'Overview', regressions: 'Regressions', plan: 'Plan', transcript: 'Transcript' };

export function TrialView({ route }: Pick<TrialProps, 'route'>): ReactElement {
  const tab = route.tab !== undefined && Object.hasOwn(TABS, route.tab) ? route.tab : 'overview';
  return (
    <WithData name="trial" run={route.run} trial={route.trial}>
      {(data) => (
        <>
          <Heading data={data} route={route} />
          <Tabs.Root
            className="stack"
            value={tab}
            onValueChange={(tab) => navigate({ ...route, tab: tab === 'overview' ? undefined : tab })}
          >
            <Tabs.List className="trial-tabs" aria-label="Views of the trial">
              {Object.entries(TABS).map(([name, label]) => (
                <Tabs.Trigger key={name} value={name}>
                  {label}
                </Tabs.Trigger>
              ))}
            </Tabs.List>
            <Tabs.Content value={tab} key={tab} className="stack">
              {tab === 'overview' && <Overview data={data} route={route} />}
              {tab === 'regressions' && <RegressionsView route={route} />}
              {tab === 'plan' && <PlanView route={route} />}
              {tab === 'transcript' && <TranscriptView route={route} />}
            </Tabs.Content>
          </Tabs.Root>
        </>
      )}
    </WithData>
  );
}
