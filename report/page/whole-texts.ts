import { useSyncExternalStore } from 'react';
import type { Excerpt } from '../data/context.js';
import { isLive, loadFile } from './source.js';

/** Beyond this, a browser shows a file better on its own. */
const MOST_IN_PAGE = 5_000_000;
const KEY_LENGTH = 200;

/** The cut texts that the reader has loaded. They are kept in one place, so that the search sees what the page shows. */
export type WholeTexts = ReadonlyMap<string, { text: string; loadedFor: Excerpt }>;

let texts: WholeTexts = new Map();
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Several excerpts may be from one file, so the start of the text is part of the key. */
function keyOf(run: string, { path, text }: Excerpt): string {
  return JSON.stringify([run, path, text.slice(0, KEY_LENGTH)]);
}

export function useWholeTexts(): WholeTexts {
  return useSyncExternalStore(subscribe, () => texts);
}

export function canLoad({ leftOut, path }: Excerpt): boolean {
  return isLive && path !== null && leftOut > 0 && leftOut <= MOST_IN_PAGE;
}

export async function loadWhole(run: string, excerpt: Excerpt): Promise<void> {
  const text = await loadFile(run, excerpt.path!);
  texts = new Map(texts).set(keyOf(run, excerpt), { text, loadedFor: excerpt });
  for (const listener of listeners) listener();
}

/** All of the text if that is loaded, and otherwise the excerpt itself. */
export function wholeOf(loaded: WholeTexts, run: string, excerpt: Excerpt): Excerpt {
  const whole = canLoad(excerpt) ? loaded.get(keyOf(run, excerpt)) : undefined;
  return whole ? { ...excerpt, text: whole.text, leftOut: 0 } : excerpt;
}

/** Whether the file has changed since it was loaded. */
export function isStale(loaded: WholeTexts, run: string, excerpt: Excerpt): boolean {
  const before = canLoad(excerpt) ? loaded.get(keyOf(run, excerpt))?.loadedFor : undefined;
  return before !== undefined && (before.leftOut !== excerpt.leftOut || before.text !== excerpt.text);
}
