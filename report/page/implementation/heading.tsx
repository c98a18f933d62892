import type { ReactElement } from 'react';
import { sumBy } from '../../../dags/collections.js';
import type { Implementation } from '../../../procedures/implement/result.js';
import { counted, shortHash } from '../../../traces/figures.js';
import { useUnfinished } from '../runs.js';
import { Spending } from '../trial/spending.js';
import type { TrialProps } from '../trial/standing.js';
import { whyItStopped } from '../trial/words.js';
import { Figure } from '../ui/marks.js';

export type ImplementationProps = TrialProps & { implementation: Implementation };

/** A unit's one test here is that it is merged, so the benchmark's scores would mean nothing. */
export function ImplementationHeading({ data, route, implementation }: ImplementationProps): ReactElement {
  const { repository, plan, branch, start, tip, obligations, items } = implementation;
  const { agent, model, error, stop, metrics } = data.result;
  const unfinished = useUnfinished(route.run);
  const due = items.filter(({ unit }) => unit !== null);
  const merged = due.filter(({ state }) => state === 'merged');
  const verified = merged.filter(({ verifiedBy }) => verifiedBy !== null);
  const tone = error ? 'bad' : stop === null ? unfinished.tone : merged.length === due.length ? 'good' : 'warn';
  const isCutShort = stop !== 'claimed' && stop !== 'resolved' && stop !== 'stalled';
  return (
    <>
      <header className={`notice overview-title ${tone}`}>
        <h1>
          {merged.length} of {counted(due.length, 'item')} merged into {branch}
        </h1>
        <p>
          {plan} in {repository}, by {agent}
          {model && ` (${model})`}. {tip !== start && <code>{`${shortHash(start)}..${shortHash(tip)}`}</code>}
        </p>
        {isCutShort && <p>{error ? 'It ended in an error.' : whyItStopped({ ...data, units: [] }, unfinished)}</p>}
        {error && <pre className="log">{error}</pre>}
      </header>
      <dl className="figures">
        <Figure label="Verified" value={`${verified.length} of ${merged.length}`} note="of the merged items" />
        <Figure label="Tries refused" value={sumBy(items, ({ refusals }) => refusals.length)} />
        {obligations !== null && <Figure label="Tests passing" value={obligations} note="at the branch’s tip" />}
        <Spending metrics={metrics} />
      </dl>
    </>
  );
}
