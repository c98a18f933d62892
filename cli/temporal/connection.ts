import type { NativeConnectionOptions } from '@temporalio/worker';
import { InputError } from '../../dags/input-error.js';

/** A Temporal server, and how to talk to it. */
export interface Endpoint {
  namespace: string;
  connection: Pick<NativeConnectionOptions, 'address' | 'tls' | 'apiKey' | 'metadata'>;
}

/** The namespace, TLS and API key come from Temporal's usual variables and config file. */
export async function endpointAt(address: string | undefined): Promise<Endpoint> {
  const { loadClientConnectConfig } = await import('@temporalio/envconfig');
  const { connectionOptions, namespace = 'default' } = loadClientConnectConfig();
  const connection = { ...connectionOptions, address: address ?? connectionOptions.address };
  if (!connection.address)
    throw new InputError('--temporal is missing. Name the server, as host:port, or set TEMPORAL_ADDRESS.');
  return { namespace, connection };
}

export function explainConnection({ connection }: Endpoint): (error: Error) => never {
  return (error) => {
    throw new Error(`Temporal at ${connection.address} cannot be reached: ${error.message}`);
  };
}
