import type Docker from 'dockerode';
import { EnvironmentError } from '../environment.js';
import type { SandboxSpec } from '../sandbox.js';
import type { containerOptions } from './container.js';
import { reasonOf, statusOf } from './engine.js';
import { containerSource, dockerPlatform, findImage, type Image } from './images.js';
import { nodeRuntime } from './node-runtime.js';
import { Services } from './services.js';

export interface Made {
  container: Docker.Container;
  image: Image;
  services: Services | undefined;
}

/** Starts a sandbox's services and then its container, and leaves neither behind if that fails. */
export async function openContainer<Opened extends { start(): Promise<void>; close(): Promise<void> }>(
  engine: Docker,
  spec: SandboxSpec,
  optionsOf: typeof containerOptions,
  wrap: (made: Made) => Opened,
): Promise<Opened> {
  const { image: id, platform } = spec.environment;
  if (!id) throw new Error('the docker sandbox needs an environment from its own `prepare`');
  const image = await findImage(engine, id, dockerPlatform(platform));
  if (!image) throw new Error(`Docker no longer has the image ${id} for ${dockerPlatform(platform)}`);
  const node = spec.onConnection || spec.tools ? await nodeRuntime(engine, image) : undefined;
  const services = Object.keys(spec.services ?? {}).length > 0 ? new Services(engine, spec) : undefined;
  let sandbox: Opened | undefined;
  try {
    await services?.start(spec.services!);
    const options = {
      ...containerSource(image),
      ...optionsOf(spec, image.Id, { node, network: services?.membership }),
    };
    sandbox = wrap({ container: await engine.createContainer(options).catch(explainRefusal), image, services });
    await sandbox.start();
    return sandbox;
  } catch (error) {
    await (sandbox ?? services)?.close().catch(() => undefined);
    throw error;
  }
}

function explainRefusal(error: unknown): never {
  if (statusOf(error) !== 400) throw error;
  const reason = reasonOf(error);
  const advice = reason.includes('bind source')
    ? ". The engine must see this machine's files: share that folder with it"
    : '';
  throw new EnvironmentError(`Docker refuses the sandbox: ${reason}${advice}`);
}
