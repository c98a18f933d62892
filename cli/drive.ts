import { join } from 'node:path';
import { pino } from 'pino';
import type { Deps } from '../activities/deps.js';
import type { Halt } from '../dags/stop-rules.js';
import type { RunEnding, RunOrder, runWorkflow } from '../workflows/run.js';
import { ensureTemporal } from './temporal/install.js';
import { startServer } from './temporal/server.js';

/** Plays trials to their end on an embedded Temporal server. Aborting suspends them. */
export async function drive(parts: Omit<Deps, 'log'>, order: RunOrder, signal?: AbortSignal): Promise<Halt | null> {
  const destination = pino.destination({ dest: join(parts.run.path, 'pawl.log'), sync: true });
  const log = pino(
    { level: process.env.PAWL_LOG_LEVEL ?? 'info' },
    destination.on('error', () => undefined),
  );
  // Loading the SDK takes about as long as starting the server, so they overlap.
  const starting = startServer(await ensureTemporal());
  const [server, { createWorker, TASK_QUEUE }, { Client, WorkflowFailedError }] = await Promise.all([
    starting,
    import('./temporal/worker.js'),
    import('@temporalio/client'),
  ]);
  log.info({ address: server.address, namespace: server.namespace }, 'Temporal is ready');
  try {
    const { worker, connection } = await createWorker(server, { ...parts, log }, order.concurrency);
    const client = new Client({ connection, namespace: server.namespace });
    const play = async (): Promise<RunEnding> => {
      const options = { taskQueue: TASK_QUEUE, workflowId: 'run', args: [order] as [RunOrder] };
      const handle = await client.workflow.start<typeof runWorkflow>('runWorkflow', options);
      const cancel = (): void => void handle.cancel().catch(() => undefined);
      if (signal?.aborted) cancel();
      signal?.addEventListener('abort', cancel);
      return handle.result().catch((error: unknown) => {
        if (signal?.aborted && error instanceof WorkflowFailedError) return { halt: null, faults: [] };
        throw error;
      });
    };
    const { halt, faults } = await Promise.race([worker.runUntil(play), server.died]);
    await connection.close();
    if (faults.length > 0) throw new Error(faults.join('\n'));
    return halt;
  } finally {
    await server.stop();
  }
}
