import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Logger } from 'pino';
import { TrialRegistry } from '../../activities/trial/registry.js';
import { cacheFolder } from '../../sandbox/cache.js';
import { remove } from '../../store/disk.js';
import { startOf } from '../folders/driver-lock.js';
import { endpointAt } from '../temporal/connection.js';
import { connectWorker, createWorker } from '../temporal/worker.js';
import { VERSION } from '../version.js';
import { FLEET_QUEUE } from './fleet-queue.js';
import { FleetRuns } from './fleet-runs.js';
import { PROCEDURES } from '../procedures.js';

const SWEEP_MS = 2000;
/** Each open poll of a frozen worker swallows a task that another could have taken, until that task times out. */
const FEW_POLLS = { maxConcurrentActivityTaskPolls: 1, maxConcurrentWorkflowTaskPolls: 4 };

interface WorkerOptions {
  temporal?: string;
  slots?: number;
  work?: string;
  metrics?: string;
  log: Logger;
  /** Stops the worker. */
  signal: AbortSignal;
}

/** Runs a fleet's trials until the signal, and gives the worker's name. The trials that it holds then go on elsewhere. */
export async function serveFleet({ temporal, slots = 4, work, metrics, log, signal }: WorkerOptions): Promise<string> {
  const endpoint = await endpointAt(temporal);
  const name = `${hostname()}:${process.pid}:${randomUUID().slice(0, 8)}`;
  const folder = await ownFolder(resolve(work ?? join(cacheFolder(), 'workers')));
  const runs = new FleetRuns(name, folder, log);
  const registry = new TrialRegistry({ name, slots, procedures: PROCEDURES, depsOf: (run) => runs.depsOf(run) });
  const connection = await connectWorker(endpoint, log, metrics);
  const common = { namespace: endpoint.namespace, shutdownGraceTime: 0 };
  const shared = await createWorker(connection, registry, {
    ...common,
    ...FEW_POLLS,
    taskQueue: FLEET_QUEUE,
    workflows: true,
  });
  const own = await createWorker(connection, registry, { ...common, taskQueue: name, workflows: false });
  log.info({ worker: name, slots, version: VERSION }, 'the worker is ready');

  const sweepUntilStopped = async (): Promise<void> => {
    const stopped = once(signal, 'abort');
    while (!signal.aborted) {
      await Promise.all([registry.sweep(), runs.shareCosts()]).catch((err: unknown) =>
        log.warn({ err }, 'a sweep failed'),
      );
      await Promise.race([stopped, setTimeout(SWEEP_MS)]);
    }
    await registry.leave();
  };
  try {
    await shared.runUntil(own.runUntil(sweepUntilStopped()));
  } finally {
    await connection.close();
    await remove(folder);
  }
  return name;
}

/** What a dead worker left is older than the store, so it is removed. */
async function ownFolder(parent: string): Promise<string> {
  const prefix = `pawl-worker-${hostname()}-`;
  mkdirSync(parent, { recursive: true });
  for (const name of readdirSync(parent).filter((name) => name.startsWith(prefix))) {
    const pid = Number(name.slice(prefix.length));
    if (pid === process.pid || (pid > 0 && startOf(pid) === null)) await remove(join(parent, name));
  }
  return join(parent, `${prefix}${process.pid}`);
}
