import { randomUUID } from 'node:crypto';
import type { Client } from '@temporalio/client';
import type { Deps } from '../../activities/trial/deps.js';
import type { RunEnding, RunOrder } from '../../workflows/run.js';
import type { DriverLock } from '../folders/driver-lock.js';
import { workflowIdOf, type RunFile } from '../folders/run-file.js';
import { endpointAt, type Endpoint } from './connection.js';
import { ensureTemporal } from './install.js';
import { startServer, type EmbeddedServer } from './server.js';
import { PROCEDURES } from '../procedures.js';

const SERVER_RESTARTS = 20;
const RETENTION_SECONDS = 120;

export interface Drive {
  deps: Deps;
  order: RunOrder;
  file: RunFile;
  lock: DriverLock;
  metrics?: string;
  /** Suspends the run. */
  signal?: AbortSignal;
}

/** Runs trials with a worker in this process, on an embedded Temporal server unless the run names one. */
export async function drive({ deps, order, file, lock, metrics, signal }: Drive): Promise<RunEnding> {
  const starting = file.temporal ? undefined : startServer(await ensureTemporal(deps.onProgress));
  // Loading the SDK takes about as long as starting the server, so they overlap.
  const loading = Promise.all([
    import('./worker.js'),
    import('./follow.js'),
    import('../../activities/trial/registry.js'),
  ]);
  loading.catch(() => undefined);
  let server: EmbeddedServer | undefined = await starting;
  try {
    const [{ connectWorker, createWorker }, { clientOver, followRun, startRun }, { TrialRegistry }] = await loading;
    const endpoint: Endpoint = server
      ? { namespace: server.namespace, connection: { address: server.address } }
      : await endpointAt(file.temporal);
    const { namespace } = endpoint;
    const address = endpoint.connection.address!;
    const taskQueue = `pawl-${randomUUID()}`;
    const registry = new TrialRegistry({
      name: taskQueue,
      slots: order.concurrency,
      procedures: PROCEDURES,
      depsOf: () => Promise.resolve(deps),
    });
    const connection = await connectWorker(endpoint, deps.log, metrics);
    const worker = await createWorker(connection, registry, {
      namespace,
      taskQueue,
      workflows: true,
      shutdownGraceTime: 0,
      maxHeartbeatThrottleInterval: '5 seconds',
    });
    const client = clientOver(connection, namespace);
    deps.log.info({ address, namespace }, 'Temporal is ready');

    const startAndFollow = async (): Promise<RunEnding> => {
      if (server) void forgetEndedWorkflows(client, namespace, deps.log);
      // A driver that was killed may have left its workflow on a server that outlived it, with no worker.
      else
        await client.workflow
          .getHandle(workflowIdOf(file))
          .terminate('its driver is gone')
          .catch(() => undefined);
      const handle = await startRun(client, workflowIdOf(file), taskQueue, order);
      lock.announce({ address, namespace });
      return followRun(handle, signal);
    };
    // The agents go on meanwhile, and new workflows find them where the traces say that they are.
    const surviveServerRestarts = async (): Promise<RunEnding> => {
      for (let restarts = 0; ; restarts++) {
        const died = server?.died.catch((error: Error) => error) ?? new Promise<never>(() => undefined);
        const ending = await Promise.race([startAndFollow().catch((error: unknown) => unlessDead(error, died)), died]);
        if (!(ending instanceof Error)) return ending;
        if (restarts === SERVER_RESTARTS) throw ending;
        deps.onProgress('The Temporal server died. Starting it again.');
        server = await server!.restart();
      }
    };
    return await worker.runUntil(surviveServerRestarts).finally(() => connection.close());
  } finally {
    await server?.stop();
  }
}

/** A call can fail a moment before the server is seen to be dead. */
function unlessDead(error: unknown, died: Promise<Error>): Promise<Error> {
  return Promise.race([died, new Promise<never>((_, reject) => setTimeout(reject, 1000, error))]);
}

async function forgetEndedWorkflows(client: Client, namespace: string, log: Deps['log']): Promise<void> {
  // The types ask for a `Long`, where a number is taken too.
  const config = { workflowExecutionRetentionTtl: { seconds: RETENTION_SECONDS as never } };
  await client.workflowService
    .updateNamespace({ namespace, config })
    .catch((err: unknown) => log.warn({ err }, 'ended workflows will be kept for a day'));
}
