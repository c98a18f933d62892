import type { ClientConnectConfig } from '@temporalio/envconfig';
import type { NativeConnectionOptions } from '@temporalio/worker';
import { InputError } from '../../dags/input-error.js';

/** A Temporal server, and how to talk to it. */
export interface Endpoint {
  namespace: string;
  connection: Pick<NativeConnectionOptions, 'address' | 'tls' | 'apiKey' | 'metadata'>;
}

/** The namespace, TLS and API key come from Temporal's usual variables and config file. */
export async function endpointAt(address: string | undefined): Promise<Endpoint> {
  const { connectionOptions, namespace = 'default' } = await usualSettings();
  const connection = { ...connectionOptions, address: address ?? connectionOptions.address };
  if (!connection.address)
    throw new InputError('--temporal is missing. Name the server, as host:port, or set TEMPORAL_ADDRESS.');
  return { namespace, connection };
}

async function usualSettings(): Promise<ClientConnectConfig> {
  const { loadClientConnectConfig } = await import('@temporalio/envconfig');
  try {
    return loadClientConnectConfig();
  } catch (error) {
    const fix = 'Check the TEMPORAL_* variables, and that its config file, if there is one, holds the profile.';
    throw new InputError(`Temporal's settings cannot be read: ${(error as Error).message}. ${fix}`);
  }
}

export function explainConnection({ connection }: Endpoint): (error: Error) => never {
  return (error) => {
    throw new Error(`Temporal at ${connection.address} cannot be reached: ${error.message}`);
  };
}
