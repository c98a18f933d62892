import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import getPort from 'get-port';
import { awakeTimeout } from '../../sandbox/awake.js';

const START_TRIES = 8;
const START_PATIENCE_MS = 60_000;

const TUNING = {
  /** It would call home. */
  'frontend.enableServerVersionCheck': 'false',
  /** The default makes each activity wait about 50 ms for its turn. */
  'history.transferProcessorMaxPollRPS': '1000',
  /** A workflow's worker is then given its activities at once, and not through a task queue. */
  'system.enableActivityEagerExecution': 'true',
  /** One worker needs no more, and each further partition is polled and forwarded from. */
  'matching.numTaskqueueReadPartitions': '1',
  'matching.numTaskqueueWritePartitions': '1',
  /** The default makes each quick continue-as-new wait a second. */
  'history.workflowIdReuseMinimalInterval': '"0s"',
  /** These two let ended workflows be dropped within minutes, so that a run of days does not fill the memory. */
  'system.namespaceMinRetentionLocal': '"1m"',
  'history.retentionTimerJitterDuration': '"1s"',
};

/** Kills its own process group when its input closes, as that does when Pawl dies in any way. */
const WATCHED = 'exec 3<&0; (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-';

export interface EmbeddedServer {
  address: string;
  /** Unique to this server, so that no other run's server can be mistaken for it. */
  namespace: string;
  /** Rejects if the server dies before it is stopped. */
  died: Promise<never>;
  /** A new, empty server at the same address. */
  restart(): Promise<EmbeddedServer>;
  stop(): Promise<void>;
}

/** Starts a private Temporal server. It keeps nothing on disk: the traces are the record. */
export function startServer(program: string): Promise<EmbeddedServer> {
  return persistently(async () => startOn(program, await getPort({ host: '127.0.0.1' }), `pawl-${randomUUID()}`));
}

/** Another process can take a free port before the server does, and a server can be killed as it starts. */
async function persistently(start: () => Promise<EmbeddedServer>): Promise<EmbeddedServer> {
  for (let tries = 1; ; tries++) {
    try {
      return await start();
    } catch (error) {
      if (tries === START_TRIES) throw error;
    }
  }
}

async function startOn(program: string, port: number, namespace: string): Promise<EmbeddedServer> {
  const options = [
    ...['server', 'start-dev', '--headless', '--ip', '127.0.0.1', '--port', String(port), '--namespace', namespace],
    ...Object.entries(TUNING).flatMap(([key, value]) => ['--dynamic-config-value', `${key}=${value}`]),
  ];
  const child = spawn('/bin/sh', ['-c', WATCHED, 'sh', program, ...options], {
    detached: true,
    // At Go's default, the server spends much of its time collecting garbage.
    env: { PATH: process.env.PATH, HOME: process.env.HOME, GOGC: '300' },
  });
  let output = '';
  const ready = new Promise<void>((resolve) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk: Buffer) => {
        output = (output + chunk.toString()).slice(-2000);
        if (output.includes(`:${port}\n`)) resolve();
      });
    }
  });
  const exited = once(child, 'exit');
  const died = exited.then(() =>
    Promise.reject(new Error(`the Temporal server (${program}) stopped: ${output.trim()}`)),
  );
  const stop = async (): Promise<void> => {
    child.stdin.destroy();
    await exited;
  };
  const late = once(awakeTimeout(START_PATIENCE_MS), 'abort').then(() =>
    Promise.reject(new Error(`the Temporal server (${program}) did not start: ${output.trim()}`)),
  );
  try {
    await Promise.race([ready, died, late]);
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    address: `127.0.0.1:${port}`,
    namespace,
    died,
    stop,
    restart: () => stop().then(() => persistently(() => startOn(program, port, namespace))),
  };
}
