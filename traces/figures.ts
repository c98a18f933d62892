// How figures are written, in the terminal and in the report alike.

export function counted(count: number, noun: string): string {
  // Loading a locale takes a tenth of a quick command's time.
  return `${count < 1000 && Number.isInteger(count) ? count : count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

export function compact(count: number): string {
  return count.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
}

export function dollars(cost: number): string {
  return `$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`;
}

/** Rounding never turns a little into nothing, or nearly all into all. */
export function percent(rate: number | null): string {
  if (rate === null) return '–';
  const tenths = rate > 0 && rate < 1 ? Math.min(999, Math.max(1, Math.round(rate * 1000))) : rate * 1000;
  return `${tenths / 10}%`;
}

export function shortHash(hash: string): string {
  return hash.slice(0, 7);
}
