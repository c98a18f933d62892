import { useState, type ReactElement } from 'react';
import { compact } from '../../../traces/figures.js';
import type { Excerpt } from '../../data/context.js';
import { fileUrl, isLive, loadFile } from '../source.js';
import { asShown } from './as-shown.js';

/** Beyond this, a browser shows a file better on its own. */
const MOST_IN_PAGE = 5_000_000;

export function Log({ run, excerpt, label }: { run: string; excerpt: Excerpt; label: string }): ReactElement {
  const { text, leftOut, path } = excerpt;
  const [whole, setWhole] = useState<{ path: string; text: string }>();
  const isWhole = whole !== undefined && whole.path === path;
  const load = (path: string): void =>
    void loadFile(run, path)
      .catch((error: Error) => error.message)
      .then((text) => setWhole({ path, text }));
  const more = (path: string): ReactElement => {
    if (!isLive)
      return (
        <>
          All of it is in <code>{path}</code>, which <code>pawl view</code> loads.
        </>
      );
    if (leftOut > MOST_IN_PAGE)
      return (
        <a href={fileUrl(run, path)} target="_blank" rel="noreferrer">
          Open all of it
        </a>
      );
    return <button onClick={() => load(path)}>Load all of it</button>;
  };
  return (
    <>
      <pre className="log" tabIndex={0} role="region" aria-label={label}>
        {asShown(isWhole ? whole.text : text)}
      </pre>
      {leftOut > 0 && !isWhole && (
        <p className="muted small">
          {compact(leftOut)} characters are left out of the middle. {path && more(path)}
        </p>
      )}
    </>
  );
}
