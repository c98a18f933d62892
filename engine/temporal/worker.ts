import {
  NativeConnection,
  Runtime,
  Worker,
  type Logger as TemporalLogger,
  type WorkerOptions,
} from '@temporalio/worker';
import type { Logger } from 'pino';
import { createActivities } from '../../activities/index.js';
import type { TrialRegistry } from '../../activities/trial/registry.js';
import { withSharedTries } from '../../activities/trial/tries.js';
import { MAX_WORKERS } from '../../traces/settings.js';
import { inPackage } from '../paths.js';
import { explainConnection, type Endpoint } from './connection.js';

/** A trial has its agent's watcher and its tester in flight, and for a moment those that were cancelled. */
const ACTIVITIES_PER_TRIAL = 4;

let currentLog: Logger | undefined;

/** Temporal's runtime is installed once for each process, so it logs to whichever run is going. */
function installRuntime(log: Logger, metrics: string | undefined): void {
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
    telemetryOptions: {
      logging: { filter: { core: 'WARN', other: 'WARN' }, forward: {} },
      metrics: metrics ? { prometheus: { bindAddress: metrics } } : undefined,
    },
  });
}

export async function connectWorker(
  endpoint: Endpoint,
  log: Logger,
  metrics: string | undefined,
): Promise<NativeConnection> {
  installRuntime(log, metrics);
  return NativeConnection.connect(endpoint.connection).catch(explainConnection(endpoint));
}

export function createWorker(
  connection: NativeConnection,
  registry: TrialRegistry,
  { workflows, ...options }: { namespace: string; taskQueue: string; workflows: boolean } & Partial<WorkerOptions>,
): Promise<Worker> {
  const { slots, name } = registry.setup;
  return Worker.create({
    connection,
    identity: name,
    activities: withSharedTries(createActivities(registry)),
    maxConcurrentActivityTaskExecutions: (ACTIVITIES_PER_TRIAL + 2 * MAX_WORKERS) * slots + 10,
    ...(workflows && {
      workflowBundle: { codePath: inPackage('dist/workflow-bundle.js') },
      maxCachedWorkflows: 2 * slots + 10,
      maxConcurrentWorkflowTaskExecutions: slots + 10,
    }),
    ...options,
  });
}
