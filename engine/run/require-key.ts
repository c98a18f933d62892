import { InputError } from '../../dags/input-error.js';
import type { Provider } from '../../sandbox/gateway/types.js';
import { missingKey } from '../../sandbox/gateway/upstreams.js';
import { isFleet, type RunOptions } from '../options/run-options.js';

/** Throws if this machine lacks the provider's key. A dry run needs none, and a fleet's keys are on its workers. */
export function requireKey(provider: Provider, options: RunOptions, flag?: string): void {
  const fault = !options.dryRun && !isFleet(options) && missingKey(provider, process.env);
  if (fault) throw new InputError(flag ? `${flag}: ${fault}` : fault);
}
