import { useMemo, useState, type ReactElement } from 'react';
import { counted } from '../../../traces/figures.js';
import type { TranscriptRound } from '../../data/transcript.js';
import { navigate, RouteLink, type PageRoute, type TrialRoute } from '../route.js';
import { Badge } from '../ui/marks.js';
import { WithData } from '../ui/part.js';
import { useWholeTexts } from '../whole-texts.js';
import './detail.css';
import { EntryView } from './entry.js';
import { hitOf, patternOf, search, withWholeTexts, type SearchResult } from './search.js';
import { Unsearched } from './unsearched.js';
import { VirtualList } from './virtual-list.js';

export function TranscriptView({ route }: { route: TrialRoute }): ReactElement {
  return (
    <WithData name="transcript" run={route.run} trial={route.trial}>
      {({ rounds }) =>
        rounds.length > 0 ? (
          <Transcript route={route} rounds={rounds} />
        ) : (
          <p className="notice">The agent has had no round.</p>
        )
      }
    </WithData>
  );
}

function Transcript({ route, rounds }: { route: TrialRoute; rounds: TranscriptRound[] }): ReactElement {
  const query = route.search ?? '';
  const loaded = useWholeTexts();
  const searched = useMemo(() => withWholeTexts(rounds, loaded, route.run), [rounds, loaded, route.run]);
  const [chosen, setMatch] = useState<number>();
  const pattern = useMemo(() => patternOf(query), [query]);
  const found = useMemo(() => search(searched, pattern), [searched, pattern]);
  const round = rounds[Number(route.round) - 1] ?? rounds.findLast(({ isGoing }) => isGoing) ?? rounds[0]!;
  const toRound = (round: number): PageRoute => ({ ...route, round: String(round), item: undefined });
  const firstIn = ({ hits }: SearchResult, round: number): number | undefined =>
    hits.find((hit) => hit.round === round)?.before;
  const match = chosen !== undefined && chosen < found.total ? chosen : (firstIn(found, round.number) ?? 0);
  const moveTo = (found: SearchResult, match: number, text = query): void => {
    setMatch(match);
    const hit = hitOf(found, match);
    const place = hit && hit.round !== round.number ? toRound(hit.round) : route;
    navigate({ ...place, search: text || undefined }, { replace: true });
  };
  const step = (by: number): void => moveTo(found, (match + by + found.total) % Math.max(1, found.total));
  const ask = (query: string): void => {
    const found = search(searched, patternOf(query));
    moveTo(found, firstIn(found, round.number) ?? 0, query);
  };
  const current = hitOf(found, match);
  const hit = current?.round === round.number ? current : undefined;
  const linked = round.entries.findIndex(({ call }) => call === Number(route.item));

  return (
    <div className="stack">
      <div className="row" role="search">
        <input
          type="search"
          className="transcript-search"
          aria-label="Search the transcript"
          placeholder="Search prompts, feedback and transcript"
          value={query}
          onChange={({ target }) => ask(target.value)}
          onKeyDown={({ key, shiftKey }) => key === 'Enter' && step(shiftKey ? -1 : 1)}
        />
        <button disabled={found.total === 0} onClick={() => step(-1)}>
          Previous
        </button>
        <button disabled={found.total === 0} onClick={() => step(1)}>
          Next
        </button>
        <span role="status" className="muted">
          {pattern &&
            (found.total === 0
              ? 'No match'
              : `Match ${match + 1} of ${found.total}, in ${counted(found.byRound.size, 'round')}`)}
        </span>
        {pattern && <Unsearched run={route.run} rounds={searched} />}
      </div>
      <div className="master-detail">
        <VirtualList items={rounds} label="Rounds" className="choices" rowHeight={40} shown={round.number - 1}>
          {(listed) => (
            <RouteLink
              to={toRound(listed.number)}
              className="choice row"
              aria-current={listed === round || undefined}
              onClick={() => setMatch(firstIn(found, listed.number) ?? match)}
            >
              <strong>Round {listed.number}</strong>
              <RoundMarks round={listed} />
              {found.byRound.has(listed.number) && <Badge tone="warn">{found.byRound.get(listed.number)} found</Badge>}
            </RouteLink>
          )}
        </VirtualList>
        <section className="card">
          <div className="row">
            <h2>Round {round.number}</h2>
            <RoundMarks round={round} />
            {round.isUndone && <span className="muted">It left a regression, so its work was rolled back.</span>}
          </div>
          {round.entries.length === 0 && <p className="muted">The run’s folder holds no prompt or output of it.</p>}
          <VirtualList
            key={round.number}
            items={round.entries}
            label={`Transcript of round ${round.number}`}
            className="entries"
            rowHeight={140}
            shown={hit?.entry ?? linked}
          >
            {(entry, position) => (
              <EntryView
                run={route.run}
                entry={entry}
                pattern={pattern}
                current={hit?.entry === position ? { text: hit.text, match: match - hit.before } : undefined}
                isLinked={position === linked}
              />
            )}
          </VirtualList>
        </section>
      </div>
    </div>
  );
}

function RoundMarks({ round: { worker, isGoing, isUndone } }: { round: TranscriptRound }): ReactElement {
  return (
    <>
      {worker && <code>{worker.unit}</code>}
      {worker?.verdict && <Badge tone="quiet">{worker.verdict}</Badge>}
      {isGoing && (
        <Badge tone="info" sign="…">
          not ended
        </Badge>
      )}
      {isUndone && (
        <Badge tone="warn" sign="↶">
          undone
        </Badge>
      )}
    </>
  );
}
