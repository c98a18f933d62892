import { useSyncExternalStore, type ReactElement } from 'react';

const KEY = 'pawl-theme';
const system = matchMedia('(prefers-color-scheme: dark)');
const changes = new EventTarget();
const root = document.documentElement;

function choose(isDark: boolean): void {
  root.dataset.theme = isDark ? 'dark' : 'light';
  changes.dispatchEvent(new Event('change'));
}

/** A browser may refuse storage to a page, and then the choice lasts until it is closed. */
function withStorage<Value>(use: (storage: Storage) => Value): Value | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function follow(): void {
  const saved = withStorage((storage) => storage.getItem(KEY));
  choose(saved ? saved === 'dark' : system.matches);
}
follow();
system.addEventListener('change', follow);

/** Choosing the system's own theme goes back to following the system. */
function save(isDark: boolean): void {
  withStorage((storage) =>
    isDark === system.matches ? storage.removeItem(KEY) : storage.setItem(KEY, isDark ? 'dark' : 'light'),
  );
  choose(isDark);
}

function subscribe(listener: () => void): () => void {
  changes.addEventListener('change', listener);
  return () => changes.removeEventListener('change', listener);
}

/** What draws on a canvas must draw again when this changes. */
export function useTheme(): string {
  return useSyncExternalStore(subscribe, () => root.dataset.theme!);
}

/** A colour of the style sheet, such as `good` or `line`, for a canvas. */
export function colour(name: string): string {
  return getComputedStyle(root).getPropertyValue(`--${name}`).trim();
}

export function ThemeButton(): ReactElement {
  const isDark = useTheme() === 'dark';
  return <button onClick={() => save(!isDark)}>{isDark ? 'Light' : 'Dark'}</button>;
}
