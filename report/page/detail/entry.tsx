import { useEffect, useRef, type ReactElement, type ReactNode } from 'react';
import type { TranscriptEntry } from '../../data/transcript-entries.js';
import { fileUrl, isLive } from '../source.js';
import { asShown } from '../ui/as-shown.js';
import { Log } from '../ui/log.js';
import { Badge } from '../ui/marks.js';
import { TOOL_NAME } from './search.js';

/** On each side of the current match. One letter can match a long log many thousands of times. */
const MOST_MARKS = 500;
const TITLES: Record<TranscriptEntry['kind'], string> = {
  feedback: 'Feedback on the round before',
  prompt: 'Prompt',
  message: 'Agent',
  call: 'Tool call',
  compaction: '⇲ The agent compacted its context',
  gap: 'Some acts are left out here',
  output: 'Printed output',
  returned: 'Why the work went back',
};

interface Props {
  run: string;
  entry: TranscriptEntry;
  pattern?: RegExp | null;
  /** The match that the search is at, if it is in this entry. */
  current?: { text: number; match: number };
  isLinked?: boolean;
}

export function EntryView({ run, entry, pattern, current, isLinked }: Props): ReactElement {
  const { kind, texts, tool, call, failed } = entry;
  const marked = (text: string, position: number): ReactElement | null =>
    pattern && asShown(text).search(pattern) >= 0 ? (
      <Marked text={asShown(text)} pattern={pattern} current={current?.text === position ? current.match : null} />
    ) : null;
  return (
    <article className={`entry entry-${kind}`} aria-current={isLinked || undefined}>
      <div className="row">
        <h3>
          {TITLES[kind]} {call}
        </h3>
        {tool && <code>{marked(tool, TOOL_NAME) ?? tool}</code>}
        {failed && (
          <Badge tone="bad" sign="✗">
            failed
          </Badge>
        )}
        {kind === 'call' && texts.length < 2 && <Badge tone="quiet">no result</Badge>}
        {isLinked && <Badge tone="info">the last call before the snapshot</Badge>}
      </div>
      {texts.map((excerpt, position) => {
        const label = position > 0 ? 'Result' : TITLES[kind];
        if (kind === 'gap') return <FullTextLink key={position} run={run} path={excerpt.path!} />;
        if (excerpt.text === '') return null;
        return (
          <div key={position}>
            {position > 0 && <p className="muted small">{label}</p>}
            <Log run={run} excerpt={excerpt} label={label} mark={(text) => marked(text, position)} />
          </div>
        );
      })}
    </article>
  );
}

export function FullTextLink({ run, path }: { run: string; path: string }): ReactElement {
  return (
    <p className="muted small">
      All of it is in{' '}
      {isLive ? (
        <a href={fileUrl(run, path)} target="_blank" rel="noreferrer">
          {path}
        </a>
      ) : (
        <code>{path}</code>
      )}
      .
    </p>
  );
}

function Marked({ text, pattern, current }: { text: string; pattern: RegExp; current: number | null }): ReactElement {
  const currentMark = useRef<HTMLElement>(null);
  useEffect(() => {
    // The list brings the entry into view first.
    const frame = requestAnimationFrame(() => currentMark.current?.scrollIntoView({ block: 'nearest' }));
    return () => cancelAnimationFrame(frame);
  }, [current, pattern]);
  const parts: ReactNode[] = [];
  let end = 0;
  for (const [position, { 0: match, index }] of [...text.matchAll(pattern)].entries()) {
    if (Math.abs(position - (current ?? 0)) > MOST_MARKS) continue;
    const isCurrent = position === current;
    parts.push(
      text.slice(end, index),
      <mark key={index} ref={isCurrent ? currentMark : undefined} aria-current={isCurrent || undefined}>
        {match}
      </mark>,
    );
    end = index + match.length;
  }
  return <>{[...parts, text.slice(end)]}</>;
}
