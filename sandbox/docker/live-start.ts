import { setTimeout } from 'node:timers/promises';
import type Docker from 'dockerode';
import { awakeTimeout } from '../awake.js';
import { EnvironmentError } from '../environment.js';
import type { LiveSpec } from '../sandbox.js';
import type { Image } from './images.js';
import { healthCommand, READY_WITHIN_S, succeeds } from './readiness.js';
import { execute, Tail } from './streams.js';

const IDLING = 'pawl: idling';
const IDLE = ['sh', '-c', `echo ${IDLING}; exec sleep 2147483647`];
/** An entry point that runs a server of its own never comes to its command. */
const ENTRY_POINT_MS = 5000;

/** Does what the engine would have done if the keeper were not the first process: the entry point, and its health check. */
export async function startImage(container: Docker.Container, { Config }: Image, spec: LiveSpec): Promise<void> {
  const entrypoint = spec.entrypoint ?? [Config.Entrypoint ?? []].flat();
  const output = new Tail();
  if (entrypoint.length > 0 || spec.command) {
    let idles!: () => void;
    const idling = new Promise<void>((resolve) => (idles = resolve));
    const onStdout = (chunk: Buffer): void => (chunk.includes(IDLING) ? idles() : output.write(chunk));
    const { exec, closed } = await execute(
      container,
      { Cmd: [...entrypoint, ...(spec.command ?? IDLE)], User: Config.User, WorkingDir: Config.WorkingDir },
      { onStdout, onStderr: output.write },
    );
    await Promise.race([idling, closed, setTimeout(ENTRY_POINT_MS, undefined, { ref: false })]);
    const { ExitCode } = await exec.inspect();
    if (ExitCode) throw new EnvironmentError(`the image's entry point exited with code ${ExitCode}${output.quoted()}`);
  }

  const check = spec.ready
    ? ['/bin/sh', '-c', spec.ready]
    : healthCommand((Config as Docker.ContainerCreateOptions).Healthcheck);
  const deadline = awakeTimeout(READY_WITHIN_S * 1000);
  const overdue = new Promise<false>((resolve) => deadline.addEventListener('abort', () => resolve(false)));
  while (check && !(await Promise.race([succeeds(container, check), overdue]))) {
    if (deadline.aborted)
      throw new EnvironmentError(`the image was not healthy in ${READY_WITHIN_S} s${output.quoted()}`);
    await setTimeout(200);
  }
}
