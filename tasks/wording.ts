import { nearest } from './nearest.js';

const MAX_QUOTED_LENGTH = 60;

/** The user's text for a message: in quotes, short, and with nothing invisible that a terminal would act on. */
export function quote(text: string): string {
  const short = text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
  return JSON.stringify(short).replace(/\p{C}/gu, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);
}

/** The fix for an unknown word: its nearest match, or else the advice given. */
export function suggest(word: string, candidates: Iterable<string>, advice: string): string {
  const match = nearest(word, candidates);
  return match === null ? advice : `Did you mean ${quote(match)}?`;
}

/** A short list for a sentence, as in `a, b, c and 2 more`. */
export function listed(names: readonly string[], most = 3): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}
