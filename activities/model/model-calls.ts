import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { providerOf } from '../../agents/model-api.js';
import { ModelClient } from '../../agents/model/client.js';
import { Gateway } from '../../sandbox/gateway/gateway.js';
import type { GatewayOptions } from '../../sandbox/gateway/types.js';
import { findUpstream } from '../../sandbox/gateway/upstreams.js';
import { haltingFailure, waitedTooLong } from '../trial/failures.js';
import { providerLimits } from './provider-limits.js';

export interface ModelOptions
  extends
    Pick<GatewayOptions, 'hostEnv' | 'prices' | 'onCall'>,
    Partial<Pick<GatewayOptions, 'admit' | 'onHold' | 'maxWaitMs'>> {
  model: string;
}

/** Lends `work` a client for the calls that Pawl itself makes, with a gateway of its own that ends when `work` does. */
export async function withModel<T>(options: ModelOptions, work: (client: ModelClient) => Promise<T>): Promise<T> {
  const { model, hostEnv, prices, onCall, admit = () => true, onHold = () => {} } = options;
  // The gateway lets an agent try a provider that has no key, but here there is no other to turn to.
  const upstream = findUpstream(providerOf(model), hostEnv);
  if (typeof upstream === 'string') throw haltingFailure('key-refused', upstream);

  let refusal: Error | undefined;
  const gateway: Gateway = new Gateway({
    hostEnv,
    prices,
    allowHosts: [],
    openNetwork: false,
    admit: () => !refusal && admit(),
    onCall,
    onHold,
    onRefusal: (message) => (refusal = haltingFailure('key-refused', message)),
    ...providerLimits(hostEnv, options.maxWaitMs),
    onOverdue(reason) {
      refusal ??= waitedTooLong(reason);
      void gateway.close();
    },
  });
  const server = createServer((connection) => gateway.accept(connection));
  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const env = gateway.env(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    const result = await work(new ModelClient({ model, env }));
    // The refusal stands even if `work` caught the failed call and went on.
    if (refusal) throw refusal;
    return result;
  } catch (error) {
    throw refusal ?? error;
  } finally {
    server.close();
    await gateway.close();
  }
}
