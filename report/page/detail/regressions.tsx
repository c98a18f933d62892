import type { ReactElement } from 'react';
import { counted } from '../../../traces/figures.js';
import type { Breakage, RegressionsData } from '../../data/regressions.js';
import { RouteLink, type TrialRoute } from '../route.js';
import { WithData } from '../ui/part.js';
import './detail.css';
import { Fate, RegressionStory } from './regression-story.js';
import { VirtualList } from './virtual-list.js';

export function RegressionsView({ route }: { route: TrialRoute }): ReactElement {
  return (
    <WithData name="regressions" run={route.run} trial={route.trial}>
      {(data) =>
        data.breakages.length > 0 ? (
          <Regressions route={route} data={data} />
        ) : (
          <p className="notice good">No regression: no checkpoint shows a test that passed and then broke.</p>
        )
      }
    </WithData>
  );
}

function Regressions({
  route,
  data: { breakages, diffs },
}: {
  route: TrialRoute;
  data: RegressionsData;
}): ReactElement {
  const isWanted = ({ index }: { index: number }): boolean => String(index) === route.regression;
  const chosen = breakages.find(({ tests }) => tests.some(isWanted)) ?? breakages[0]!;
  const test = chosen.tests.find(isWanted) ?? chosen.tests[0]!;
  const section = (isUndone: boolean, title: string): (Breakage | string)[] => {
    const own = breakages.filter((breakage) => breakage.isUndone === isUndone);
    const count = own.reduce((sum, { tests }) => sum + tests.length, 0);
    return count > 0 ? [`${counted(count, 'regression')}${title}`, ...own] : [];
  };
  const rows = [...section(false, ''), ...section(true, ' that the ratchet undid')];
  return (
    <div className="master-detail">
      <VirtualList items={rows} label="Regressions" className="choices" rowHeight={70} shown={rows.indexOf(chosen)}>
        {(row) =>
          typeof row === 'string' ? (
            <h3 className="choices-heading">{row}</h3>
          ) : (
            <RouteLink
              to={{ ...route, regression: String(row.tests[0]!.index) }}
              className="choice"
              aria-current={row === chosen || undefined}
            >
              <span className="row">
                <strong>{row.unit}</strong>
                <Fate isUndone={row.isUndone} isRepaired={row.tests.every(({ fixedAt }) => fixedAt !== null)} />
              </span>
              <span className="one-line">
                {row.tests.length === 1 ? row.tests[0]!.test : counted(row.tests.length, 'test')}
              </span>
              <span className="muted small">
                checkpoint {row.brokeAt}, round {row.round}
              </span>
            </RouteLink>
          )
        }
      </VirtualList>
      <RegressionStory key={chosen.tests[0]!.index} route={route} breakage={chosen} test={test} diffs={diffs} />
    </div>
  );
}
