import type { ReactNode } from 'react';
import type { Place } from '../../data/keys.js';
import type { PageData } from '../../data/reporter.js';
import { usePart } from '../source.js';

interface Props<Name extends keyof PageData> extends Place {
  name: Name;
  children: (data: PageData[Name]) => ReactNode;
}

/** Shows its children once a part of the data is there. */
export function WithData<Name extends keyof PageData>({ name, run, trial, children }: Props<Name>): ReactNode {
  const data = usePart(name, { run, trial });
  if (data === undefined)
    return (
      <p className="muted" role="status">
        Loading…
      </p>
    );
  return data instanceof Error ? (
    <p className="notice bad" role="alert">
      {data.message}
    </p>
  ) : (
    children(data)
  );
}
