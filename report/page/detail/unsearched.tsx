import type { ReactElement } from 'react';
import { counted } from '../../../traces/figures.js';
import type { TranscriptRound } from '../../data/transcript.js';
import { LoadButton } from '../ui/load-button.js';
import { canLoad } from '../whole-texts.js';

/** Says what the search could not see, so that "No match" is not taken for all of the transcript. */
export function Unsearched({ run, rounds }: { run: string; rounds: TranscriptRound[] }): ReactElement | null {
  const cut = rounds
    .flatMap(({ entries }) => entries)
    .flatMap(({ kind, texts }) => texts.map((excerpt) => ({ kind, excerpt })))
    .filter(({ kind, excerpt }) => kind === 'gap' || excerpt.leftOut > 0);
  if (cut.length === 0) return null;
  // The other kinds share their round's stream, and have no file of their own.
  const files = cut.filter(({ kind, excerpt }) => (kind === 'prompt' || kind === 'output') && canLoad(excerpt));
  return (
    <span className="muted small">
      The middle of {counted(cut.length, 'long text')} is not searched.{' '}
      {files.length > 0 && (
        <LoadButton run={run} excerpts={files.map(({ excerpt }) => excerpt)}>
          Load and search more
        </LoadButton>
      )}
    </span>
  );
}
