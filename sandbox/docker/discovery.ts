import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { EnvironmentError } from '../environment.js';
import { cliConfig, configFolder, readSettings, type HostEnv } from './cli-config.js';

export interface Endpoint {
  /** As in `DOCKER_HOST`. */
  address: string;
  /** `folder` may hold `ca.pem`, `cert.pem` and `key.pem`. */
  tls?: { folder: string; verify: boolean };
}

const Context = z.object({
  Endpoints: z.object({ docker: z.object({ Host: z.string(), SkipTLSVerify: z.boolean().optional() }) }),
});

/** Where an engine may be, best first. One that the user chose is the only candidate, as it is for the Docker CLI. */
export function candidates(env: HostEnv, root = '/'): Endpoint[] {
  if (env.DOCKER_HOST) return [fromVariables(env.DOCKER_HOST, env)];
  const context = env.DOCKER_CONTEXT || cliConfig(env).currentContext;
  if (context && context !== 'default') return [fromContext(context, env)];
  return usualSockets(env, root)
    .filter((path) => existsSync(path))
    .map((path) => ({ address: `unix://${path}` }));
}

function fromVariables(host: string, env: HostEnv): Endpoint {
  const address = host.includes('://') ? host : `tcp://${host}`;
  if (!env.DOCKER_TLS_VERIFY && !env.DOCKER_TLS) return { address };
  return { address, tls: { folder: env.DOCKER_CERT_PATH || configFolder(env), verify: !!env.DOCKER_TLS_VERIFY } };
}

function fromContext(name: string, env: HostEnv): Endpoint {
  const id = createHash('sha256').update(name).digest('hex');
  const contexts = join(configFolder(env), 'contexts');
  const path = join(contexts, 'meta', id, 'meta.json');
  if (!existsSync(path)) throw new EnvironmentError(`there is no Docker context "${name}": see \`docker context ls\``);
  const { Host: address, SkipTLSVerify } = readSettings(path, Context).Endpoints.docker;
  const folder = join(contexts, 'tls', id, 'docker');
  return existsSync(folder) || SkipTLSVerify ? { address, tls: { folder, verify: !SkipTLSVerify } } : { address };
}

function usualSockets(env: HostEnv, root: string): string[] {
  const home = env.HOME || homedir();
  const runtime = env.XDG_RUNTIME_DIR || join(root, `run/user/${process.getuid?.()}`);
  return [
    join(root, 'var/run/docker.sock'),
    join(home, '.docker/run/docker.sock'),
    join(home, '.docker/desktop/docker.sock'),
    join(runtime, 'docker.sock'),
    join(runtime, 'podman/podman.sock'),
    join(root, 'run/podman/podman.sock'),
    join(home, '.local/share/containers/podman/machine/podman.sock'),
  ];
}
