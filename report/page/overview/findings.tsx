import type { ReactElement } from 'react';
import { counted, shortHash } from '../../../traces/figures.js';
import type { Commit, FindingGroup } from '../../data/audit.js';
import { Badge } from '../ui/marks.js';
import { FATES, KINDS } from './audit-words.js';
import { SelectableRow } from './choice.js';
import { commitScale, CommitStrip, Span } from './commit-strip.js';

interface Props {
  run: string;
  commits: Commit[];
  groups: FindingGroup[];
  selected: FindingGroup | undefined;
}

export function FindingList({ run, commits, groups, selected }: Props): ReactElement {
  const scale = commitScale(commits);
  return (
    <section className="card">
      <h2>Findings along the commits</h2>
      <div className="overview-long">
        <div className="overview-finding overview-strip-row">
          <span className="muted small">
            ● at fault, ○ repair, dashed if there is none.
            {commits.some(({ tested }) => !tested) && ' A short tick is an untested commit.'}
          </span>
          <CommitStrip commits={commits} />
        </div>
        <ul className="overview-choices" aria-label="Findings">
          {groups.map((group, position) => {
            const { id, kind, fate, tests, brokeAt } = group;
            const { hash, subject, author } = commits[brokeAt]!;
            return (
              <SelectableRow key={id} to={{ run, item: id }} isSelected={group === selected}>
                <div className="overview-finding">
                  <div>
                    {groups[position - 1]?.brokeAt !== brokeAt && (
                      <p className="overview-line muted small">
                        <code>{shortHash(hash)}</code>{' '}
                        {fate === 'preexisting' ? 'The baseline' : `${subject} · ${author}`}
                      </p>
                    )}
                    <p>
                      <Badge {...FATES[fate]}>{fate}</Badge> <strong>{KINDS[kind].name}</strong>{' '}
                      {tests.length > 1 ? counted(tests.length, 'test') : tests[0]?.name}
                    </p>
                  </div>
                  <Span scale={scale} group={group} />
                </div>
              </SelectableRow>
            );
          })}
        </ul>
      </div>
    </section>
  );
}
