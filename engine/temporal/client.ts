import { Client, Connection } from '@temporalio/client';
import { explainConnection, type Endpoint } from './connection.js';

export async function withClient<Result>(
  endpoint: Endpoint,
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  const connection = await Connection.connect(endpoint.connection).catch(explainConnection(endpoint));
  try {
    return await work(new Client({ connection, namespace: endpoint.namespace }));
  } finally {
    await connection.close();
  }
}
