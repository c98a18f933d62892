import { InputError } from '../../dags/input-error.js';
import { isLocalServer } from '../../sandbox/gateway/local-server.js';
import { explainUnknownPrice, hasPrice } from '../../sandbox/gateway/prices.js';
import type { Provider } from '../../sandbox/gateway/types.js';
import type { TrialSettings } from '../../traces/settings.js';
import { isFleet, type RunOptions } from '../options/run-options.js';

interface ChosenModel {
  flag: string;
  model: string;
  provider: Provider | null | undefined;
}

/** Refuses a cost limit before the run starts. Where the server is not known yet, the first call's price decides. */
export async function requirePrice(
  { flag, model, provider }: ChosenModel,
  prices: TrialSettings['prices'],
  options: RunOptions,
): Promise<void> {
  const isLocal = provider && !isFleet(options) ? isLocalServer(provider, process.env) : false;
  if (!(await hasPrice(model, prices, isLocal))) throw new InputError(`${flag}: ${explainUnknownPrice(model)}`);
}
