import { useMemo, useSyncExternalStore, type AnchorHTMLAttributes, type ReactElement } from 'react';

/** All that says what is on show. It lives in the address, so any view can be shared. */
export interface PageRoute {
  run?: string;
  /** `<task>/<attempt>` */
  trial?: string;
  tab?: string;
  unit?: string;
  checkpoint?: string;
  /** A position in the trial's `regressions`. */
  regression?: string;
  round?: string;
  /** What is selected in an audit or a judging. */
  item?: string;
  /** What is typed in the transcript's search. */
  search?: string;
  /** These two are of a run's table. `sort` is a column, with `-` before it for descending order. */
  filter?: string;
  sort?: string;
}

export type TrialRoute = PageRoute & { run: string; trial: string };

const CHANGED = 'hashchange';

function subscribe(listener: () => void): () => void {
  addEventListener(CHANGED, listener);
  return () => removeEventListener(CHANGED, listener);
}

export function useRoute(): PageRoute {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => Object.fromEntries(new URLSearchParams(hash.slice(1))), [hash]);
}

function hrefOf(route: PageRoute): string {
  const given = Object.entries(route).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return `#${new URLSearchParams(given)}`;
}

/** With `replace`, as for a slider, the step is not one for the back button. */
export function navigate(route: PageRoute, { replace = false } = {}): void {
  const href = hrefOf(route);
  // A tab reports both the press and the focus of one click.
  if (href === location.hash) return;
  history[replace ? 'replaceState' : 'pushState'](null, '', href);
  dispatchEvent(new HashChangeEvent(CHANGED));
}

export function RouteLink({ to, ...rest }: { to: PageRoute } & AnchorHTMLAttributes<HTMLAnchorElement>): ReactElement {
  return <a href={hrefOf(to)} {...rest} />;
}
