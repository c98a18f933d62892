import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { Agent } from 'node:http';
import { Agent as TlsAgent } from 'node:https';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import Docker from 'dockerode';
import { awakeTimeout } from '../awake.js';
import type { Endpoint } from './discovery.js';

const ANSWER_MS = 20_000;

/** A client of the first of these engines that answers. One may yet come back, so none is no `EnvironmentError`. */
export async function connect(endpoints: readonly Endpoint[]): Promise<Docker> {
  const faults: string[] = [];
  for (const endpoint of endpoints) {
    try {
      const engine = clientOf(endpoint);
      // dockerode's types leave out the options that `version` takes.
      const version = engine.version.bind(engine) as (options: object) => Promise<Docker.DockerVersion>;
      const { Os } = await version({ abortSignal: awakeTimeout(ANSWER_MS) });
      if (Os === 'linux') return engine;
      faults.push(`the engine at ${endpoint.address} does not run Linux containers: switch it to them`);
    } catch (error) {
      faults.push(faultAt(endpoint.address, error as NodeJS.ErrnoException));
    }
  }
  throw new Error(faults[0] ?? 'no Docker engine was found: start Docker or Podman, or set DOCKER_HOST');
}

/** The engine's own words, without dockerode's preamble. */
export function reasonOf(error: unknown): string {
  return (error as Error).message.replace(/^\(HTTP code \d+\) .*? - /, '').trim();
}

export function statusOf(error: unknown): number | undefined {
  return (error as { statusCode?: number }).statusCode;
}

/** For `catch`: gives `null` if the engine answered with one of these statuses. */
export function tolerate(...statuses: number[]): (error: unknown) => null {
  return (error) => {
    if (statuses.includes(statusOf(error) ?? 0)) return null;
    throw error;
  };
}

function faultAt(address: string, { code, message }: NodeJS.ErrnoException): string {
  if (code === 'EACCES') return `you may not use the Docker engine at ${address}: join its group, or run it rootless`;
  return `no Docker engine answers at ${address} (${code ?? message.trim()}): start it, or set DOCKER_HOST`;
}

function clientOf({ address, tls }: Endpoint): Docker {
  // dockerode fills whatever is left out from the process's variables.
  const blank = { host: undefined, socketPath: undefined, ca: undefined, cert: undefined, key: undefined };
  const client = (options: Docker.DockerOptions & { agent?: Agent }): Docker =>
    new Docker({ ...blank, protocol: 'http', timeout: undefined, ...options });
  if (address.startsWith('unix://')) return client({ socketPath: address.slice('unix://'.length) });
  const url = new URL(address);
  if (url.protocol === 'ssh:') return client({ host: 'localhost', port: 80, agent: sshAgent(url) });
  if (!tls) return client({ host: url.hostname, port: url.port || 2375 });
  const [ca, cert, key] = ['ca', 'cert', 'key']
    .map((name) => join(tls.folder, `${name}.pem`))
    .map((path) => (existsSync(path) ? readFileSync(path) : undefined));
  const agent = new TlsAgent({ ca, cert, key, rejectUnauthorized: tls.verify });
  return client({ protocol: 'https', host: url.hostname, port: url.port || 2376, agent });
}

/** Through the `ssh` program, as the Docker CLI goes, so that the user's keys, aliases and known hosts count. */
function sshAgent({ username, hostname, port }: URL): Agent {
  const options = ['-o', 'BatchMode=yes', ...(username ? ['-l', username] : []), ...(port ? ['-p', port] : [])];
  const createConnection = (): Duplex => {
    const ssh = spawn('ssh', [...options, '--', hostname, 'docker', 'system', 'dial-stdio'], {
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    const connection = Duplex.from({ readable: ssh.stdout, writable: ssh.stdin });
    ssh.on('error', (error) => connection.destroy(error));
    return connection.once('close', () => ssh.kill());
  };
  return Object.assign(new Agent(), { createConnection });
}
