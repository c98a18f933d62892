import { setTimeout } from 'node:timers/promises';
import type Docker from 'dockerode';
import { awakeTimeout } from '../awake.js';
import { EnvironmentError, type Service } from '../environment.js';
import { tolerate } from './engine.js';
import { attach, execute, Tail } from './streams.js';

export const READY_WITHIN_S = 300;

/** Starts a service's container, and waits until the service is ready. */
export async function startService(container: Docker.Container, name: string, { ready }: Service): Promise<void> {
  const output = new Tail();
  const check = ready ? ['/bin/sh', '-c', ready] : await defaultCheck(container);
  const { socket, closed } = await attach(container, { onStdout: output.write, onStderr: output.write });
  await container.start().catch((error: unknown) => {
    socket.destroy();
    throw error;
  });
  const deadline = awakeTimeout(READY_WITHIN_S * 1000);
  const overdue = new Promise<false>((resolve) => deadline.addEventListener('abort', () => resolve(false)));
  while (check && !(await Promise.race([succeeds(container, check), overdue]))) {
    if (deadline.aborted) throw new Error(`the service ${name} was not ready in ${READY_WITHIN_S} s${output.quoted()}`);
    if (!(await container.inspect().catch(tolerate(404)))?.State.Running) {
      await closed;
      throw new EnvironmentError(`the service ${name} ended before it was ready${output.quoted()}`);
    }
    await setTimeout(200);
  }
}

export async function hasShell(container: Docker.Container): Promise<boolean> {
  const answer = (await container
    .infoArchive({ path: '/bin/sh' })
    .catch(tolerate(404))) as NodeJS.ReadableStream | null;
  answer?.resume();
  return answer !== null;
}

/** The image's health check, run here because the engine's first may be half a minute away; or else a look at its ports. */
async function defaultCheck(container: Docker.Container): Promise<string[] | null> {
  const { Healthcheck, ExposedPorts } = (await container.inspect()).Config;
  const own = healthCommand(Healthcheck);
  if (own) return own;
  const ports = Object.keys(ExposedPorts ?? {}).filter((port) => port.endsWith('/tcp'));
  return ports.length > 0 && (await hasShell(container)) ? ['/bin/sh', '-c', listensOnAny(ports)] : null;
}

export function healthCommand(check: Docker.HealthConfig | undefined): string[] | null {
  const [kind, ...test] = check?.Test ?? [];
  if (kind === 'CMD') return test;
  return kind === 'CMD-SHELL' ? ['/bin/sh', '-c', ...test] : null;
}

/** Images expose ports that they may never open, and some listen on the loopback alone while they set themselves up. */
function listensOnAny(ports: string[]): string {
  const patterns = ports.map((port) => `*00000000:${parseInt(port).toString(16).toUpperCase().padStart(4, '0')}-0A`);
  return `
    for table in /proc/net/tcp /proc/net/tcp6; do
      while read -r _ address _ state _; do case $address-$state in ${patterns.join('|')}) exit 0 ;; esac; done < $table
    done
    exit 1`;
}

export async function succeeds(container: Docker.Container, Cmd: string[]): Promise<boolean> {
  const ignore = (): void => undefined;
  const attempt = async (): Promise<boolean> => {
    const { exec, closed } = await execute(container, { Cmd }, { onStdout: ignore, onStderr: ignore });
    await closed;
    return (await exec.inspect()).ExitCode === 0;
  };
  // The engine refuses when the service has just ended.
  return (await attempt().catch(tolerate(404, 409, 500))) ?? false;
}
