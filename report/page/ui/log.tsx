import { useEffect, type ReactElement, type ReactNode } from 'react';
import { compact } from '../../../traces/figures.js';
import type { Excerpt } from '../../data/context.js';
import { fileUrl, isLive } from '../source.js';
import { canLoad, isStale, loadWhole, useWholeTexts, wholeOf } from '../whole-texts.js';
import { asShown } from './as-shown.js';
import { LoadButton } from './load-button.js';

interface Props {
  run: string;
  excerpt: Excerpt;
  label: string;
  /** Marks a search's matches; `null` if there are none. */
  mark?: (text: string) => ReactNode;
}

export function Log({ run, excerpt, label, mark }: Props): ReactElement {
  const loaded = useWholeTexts();
  const { text, leftOut, path } = wholeOf(loaded, run, excerpt);
  const needsReload = isStale(loaded, run, excerpt);
  useEffect(() => {
    if (needsReload) loadWhole(run, excerpt).catch(() => undefined);
  }, [needsReload, run, excerpt]);
  const more = (path: string): ReactElement => {
    if (!isLive)
      return (
        <>
          All of it is in <code>{path}</code>, which <code>pawl view</code> loads.
        </>
      );
    if (!canLoad(excerpt))
      return (
        <a href={fileUrl(run, path)} target="_blank" rel="noreferrer">
          Open all of it
        </a>
      );
    return (
      <LoadButton run={run} excerpts={[excerpt]}>
        Load all of it
      </LoadButton>
    );
  };
  return (
    <>
      <pre className="log" tabIndex={0} role="region" aria-label={label}>
        {mark?.(text) ?? asShown(text)}
      </pre>
      {leftOut > 0 && (
        <p className="muted small">
          {compact(leftOut)} characters are left out of the middle. {path && more(path)}
        </p>
      )}
    </>
  );
}
