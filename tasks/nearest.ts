import { distance } from 'fastest-levenshtein';

/** The candidate that `word` is most likely a slip for, or `null` if none is close. */
export function nearest(word: string, candidates: Iterable<string>): string | null {
  const typed = word.toLowerCase();
  let best: string | null = null;
  let fewestEdits = Infinity;
  for (const candidate of candidates) {
    const longer = Math.max(word.length, candidate.length);
    // Two edits cover swapped letters, but a word with every letter changed is another word.
    const allowed = Math.min(Math.max(2, longer / 2), longer - 1);
    if (Math.abs(word.length - candidate.length) > allowed) continue;
    const edits = distance(typed, candidate.toLowerCase());
    if (edits <= allowed && edits < fewestEdits) [best, fewestEdits] = [candidate, edits];
  }
  return best;
}
