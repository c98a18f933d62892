import type { IncomingHttpHeaders } from 'node:http';

const FIRST_DELAY_MS = 500;
const LONGEST_BACKOFF_MS = 60_000;
const LONGEST_DELAY_MS = 300_000;

/** How long to wait after so many failures. The jitter keeps parallel trials from returning all at once. */
export function retryDelay(failures: number, headers: IncomingHttpHeaders, askedMs = 0): number {
  const backoff = Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), LONGEST_BACKOFF_MS) * (1 + Math.random() / 4);
  return Math.min(Math.max(backoff, requestedDelay(headers), askedMs), LONGEST_DELAY_MS);
}

function requestedDelay(headers: IncomingHttpHeaders): number {
  const after = String(headers['retry-after']);
  return Number(headers['retry-after-ms']) || Number(after) * 1000 || Date.parse(after) - Date.now() || 0;
}
