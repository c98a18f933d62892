/** In characters. A section's limit includes its heading and its advice. */
export const LIMITS = {
  regressions: 4000,
  build: 3000,
  status: 2000,
  tests: 6000,
  lint: 3000,
  novice: 3000,
  expert: 3000,
} as const;

const mark = (count: number): string => `[… ${count} characters left out …]`;

/** Cuts the middle out, between lines where it can, and says how much went. `limit` must leave room to say so. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.max(0, Math.floor((limit - mark(text.length).length) / 2));
  const [start, end] = [text.slice(0, half), text.slice(text.length - half)];
  // Half of a surrogate pair makes a request to a model invalid.
  const head = start.slice(0, start.lastIndexOf('\n') + 1) || start.replace(/[\ud800-\udbff]$/, '');
  const tail = end.includes('\n') ? end.slice(end.indexOf('\n')) : end.replace(/^[\udc00-\udfff]/, '');
  return head + mark(text.length - head.length - tail.length) + tail;
}
