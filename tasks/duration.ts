const DAY_MS = 86_400_000;
const MAX_MS = 10 * 365.25 * DAY_MS;
const UNIT_MS = { d: DAY_MS, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
const PART = /(\d+(?:\.\d+)?) *(ms|[dhms]) */gy;

/**
 * The milliseconds in `90s`, `1.5h` or `1h30m`, or `null` if the text is no duration of up to 10 years. Only `0` may go
 * without a unit, since `30` could be seconds or minutes.
 */
export function parseDuration(text: string): number | null {
  const typed = text.trim().toLowerCase();
  if (typed === '0') return 0;
  let total = 0;
  let read = 0;
  for (const [part, amount, unit] of typed.matchAll(PART)) {
    total += Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS];
    read += part.length;
  }
  return read > 0 && read === typed.length && total <= MAX_MS ? Math.round(total) : null;
}
