import { useSyncExternalStore, type ReactElement } from 'react';

const system = matchMedia('(prefers-color-scheme: dark)');
const changes = new EventTarget();
const root = document.documentElement;

function choose(isDark: boolean): void {
  root.dataset.theme = isDark ? 'dark' : 'light';
  changes.dispatchEvent(new Event('change'));
}
choose(system.matches);
system.addEventListener('change', ({ matches }) => choose(matches));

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
  return <button onClick={() => choose(!isDark)}>{isDark ? 'Light' : 'Dark'}</button>;
}
