import * as Tabs from '@radix-ui/react-tabs';
import type { ReactElement } from 'react';
import { PlanView } from '../detail/plan.js';
import { RegressionsView } from '../detail/regressions.js';
import { TranscriptView } from '../detail/transcript.js';
import { ImplementationHeading } from '../implementation/heading.js';
import { Items } from '../implementation/items.js';
import { navigate } from '../route.js';
import { WithData } from '../ui/part.js';
import { Heading } from './heading.js';
import { Overview } from './overview.js';
import type { TrialProps } from './standing.js';
import './trial.css';

const TABS = { overview: 'Overview', regressions: 'Regressions', plan: 'Plan', transcript: 'Transcript' };

/** The agents that carry out a plan write none of their own, and work that breaks a test is refused. */
const IMPLEMENTATION_TABS = { overview: 'Items', transcript: 'Transcript' };

export function TrialView({ route }: Pick<TrialProps, 'route'>): ReactElement {
  return (
    <WithData name="trial" run={route.run} trial={route.trial}>
      {(data) => <Trial data={data} route={route} />}
    </WithData>
  );
}

function Trial(props: TrialProps): ReactElement {
  const { route } = props;
  const { implementation } = props.data.result;
  const tabs = implementation ? IMPLEMENTATION_TABS : TABS;
  const tab = route.tab !== undefined && Object.hasOwn(tabs, route.tab) ? route.tab : 'overview';
  return (
    <>
      {implementation ? <ImplementationHeading {...props} implementation={implementation} /> : <Heading {...props} />}
      <Tabs.Root
        className="stack"
        value={tab}
        onValueChange={(tab) => navigate({ ...route, tab: tab === 'overview' ? undefined : tab })}
      >
        <Tabs.List className="trial-tabs" aria-label="Views of the trial">
          {Object.entries(tabs).map(([name, label]) => (
            <Tabs.Trigger key={name} value={name}>
              {label}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <Tabs.Content value={tab} key={tab} className="stack">
          {tab === 'overview' &&
            (implementation ? <Items {...props} implementation={implementation} /> : <Overview {...props} />)}
          {tab === 'regressions' && <RegressionsView route={route} />}
          {tab === 'plan' && <PlanView route={route} />}
          {tab === 'transcript' && <TranscriptView route={route} />}
        </Tabs.Content>
      </Tabs.Root>
    </>
  );
}
