import { DEFAULT_STALL_MS, type HostEnv } from '../../sandbox/gateway/types.js';
import { parseDuration } from '../../tasks/duration.js';
import { DEFAULT_MAX_WAIT_MS } from '../../traces/settings.js';
import { permanentFailure } from '../trial/failures.js';

/** How long a provider may be silent on one call, and how long an outage may last. */
export function providerLimits(
  hostEnv: HostEnv,
  maxWaitMs = DEFAULT_MAX_WAIT_MS,
): { stallMs: number; maxWaitMs: number } {
  const given = hostEnv.PAWL_STALL_TIMEOUT?.trim();
  const stallMs = given ? parseDuration(given) : DEFAULT_STALL_MS;
  if (stallMs) return { stallMs, maxWaitMs };
  throw permanentFailure(
    `PAWL_STALL_TIMEOUT is ${JSON.stringify(given)}. Set it to a time such as 90s, 30m or 2h, or unset it`,
  );
}
