import { Fragment, type ReactElement } from 'react';
import type { Diff, FileDiff, DiffHunk } from '../../data/diff.js';

const OPEN_AT_FIRST = 5;
const LINE_KINDS: Record<string, { sign: string; tone: string }> = {
  '+': { sign: '+', tone: 'good' },
  '-': { sign: '−', tone: 'bad' },
};

export function DiffView({ diff }: { diff: Diff | undefined }): ReactElement {
  if (!diff) return <p className="muted">This report had no room or time left for this diff.</p>;
  return (
    <>
      {diff.files.map((file, position) => (
        <File key={file.path} file={file} isOpen={position < OPEN_AT_FIRST} />
      ))}
      {diff.note && <p className="muted">{diff.note}</p>}
    </>
  );
}

function File({ file: { path, change, hunks, note }, isOpen }: { file: FileDiff; isOpen: boolean }): ReactElement {
  return (
    <details className="diff-file" open={isOpen}>
      <summary>
        <code>{path}</code> <span className="muted small">{change}</span>
      </summary>
      {hunks.length > 0 && (
        <div className="diff-lines" tabIndex={0} role="region" aria-label={`Changes to ${path}`}>
          {hunks.map((hunk, position) => (
            <Fragment key={position}>
              {position > 0 && <div className="diff-skip">⋯</div>}
              {linesOf(hunk)}
            </Fragment>
          ))}
        </div>
      )}
      {note && <p className="muted small">{note}</p>}
    </details>
  );
}

function linesOf({ oldStart, newStart, lines }: DiffHunk): ReactElement[] {
  let [old, current] = [oldStart, newStart];
  return lines.map((line, position) => {
    const mark = line.charAt(0);
    const { sign, tone } = LINE_KINDS[mark] ?? { sign: '', tone: mark === ' ' ? 'same' : 'muted' };
    return (
      <div key={position} className={`diff-line ${tone}`}>
        <span aria-hidden>{' -'.includes(mark) && old++}</span>
        <span aria-hidden>{' +'.includes(mark) && current++}</span>
        <b>{sign}</b>
        <code>{line.slice(1)}</code>
      </div>
    );
  });
}
