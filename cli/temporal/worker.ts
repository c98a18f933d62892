import { NativeConnection, Runtime, Worker, type Logger as TemporalLogger } from '@temporalio/worker';
import type { Logger } from 'pino';
import type { Deps } from '../../activities/deps.js';
import { createActivities } from '../../activities/index.js';
import { inPackage } from '../paths.js';

export const TASK_QUEUE = 'pawl';
/** A trial has its agent's watcher and its tester in flight, and for a moment those that were cancelled. */
const SLOTS_PER_TRIAL = 4;

let currentLog: Logger | undefined;

/** Temporal's runtime is installed once for each process, so it logs to whichever run is going. */
function routeLogsTo(log: Logger): void {
  const installed = currentLog !== undefined;
  currentLog = log;
  if (installed) return;
  const at = (level: 'trace' | 'debug' | 'info' | 'warn' | 'error') => (message: string, meta?: object) =>
    currentLog?.[level]({ ...meta }, message);
  const levels = { trace: at('trace'), debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
  const logger: TemporalLogger = {
    ...levels,
    log: (level, message, meta) => levels[level.toLowerCase() as keyof typeof levels](message, meta),
  };
  Runtime.install({
    logger,
    shutdownSignals: [],
    telemetryOptions: { logging: { filter: { core: 'WARN', other: 'WARN' }, forward: {} } },
  });
}

export async function createWorker(
  { address, namespace }: { address: string; namespace: string },
  deps: Deps,
  concurrency: number,
): Promise<{ worker: Worker; connection: NativeConnection }> {
  routeLogsTo(deps.log);
  const connection = await NativeConnection.connect({ address });
  const worker = await Worker.create({
    connection,
    namespace,
    taskQueue: TASK_QUEUE,
    workflowBundle: { codePath: inPackage('dist/workflow-bundle.js') },
    activities: createActivities(deps),
    maxConcurrentActivityTaskExecutions: SLOTS_PER_TRIAL * concurrency + 10,
    maxCachedWorkflows: concurrency + 10,
    maxConcurrentWorkflowTaskExecutions: concurrency + 10,
  });
  return { worker, connection };
}
