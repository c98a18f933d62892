import type Docker from 'dockerode';
import { EnvironmentError, type Demands, type Environment, type EnvironmentOrder } from '../environment.js';
import type { LiveSandbox, LiveSpec, Sandbox, SandboxSpec } from '../sandbox.js';
import { built } from './build.js';
import { chooseBuilder } from './builder.js';
import { layerTag } from './container.js';
import { candidates } from './discovery.js';
import { connect, tolerate } from './engine.js';
import { findImage, platformOf, pulled, type Image } from './images.js';
import { reap } from './labels.js';
import { openLiveSandbox, outsideNetwork } from './live-sandbox.js';
import { openSandbox } from './sandbox.js';

/** What the `docker` provider does, on one engine. */
export class Backend {
  constructor(private readonly engine: Docker) {}

  async prepare(order: EnvironmentOrder): Promise<Environment> {
    const image = await this.imageFor(order);
    for (const [name, service] of Object.entries(order.services)) {
      const build = order.serviceBuilds?.get(name);
      await (build
        ? built(this.engine, build, null, order, service.image)
        : pulled(this.engine, service.image, null, order));
    }
    const workdir = image.Config.WorkingDir?.replace(/\/+$/, '') || undefined;
    return { image: image.Id, platform: platformOf(image), workdir, ...(image.Config.Volumes && { hasVolumes: true }) };
  }

  async unmet({ dockerfiles, network }: Demands): Promise<string[]> {
    const version = await this.engine.version();
    const faults = [...dockerfiles].flatMap(([path, text]) => chooseBuilder(version, path, text).fault ?? []);
    const offline = network
      ? await outsideNetwork(this.engine).then(
          () => [],
          (error: Error) => [error.message],
        )
      : [];
    return [...faults, ...offline];
  }

  open(spec: SandboxSpec): Promise<Sandbox> {
    return openSandbox(this.engine, spec);
  }

  openLive(spec: LiveSpec): Promise<LiveSandbox> {
    return openLiveSandbox(this.engine, spec);
  }

  async hasLayer(name: string): Promise<boolean> {
    return (await findImage(this.engine, layerTag(name))) !== null;
  }

  copyLayer(name: string, to: string): Promise<boolean> {
    const [repo, tag] = layerTag(to).split(':') as [string, string];
    const tagged = this.engine
      .getImage(layerTag(name))
      .tag({ repo, tag })
      .then(() => true, tolerate(404));
    return tagged.then(Boolean);
  }

  async dropLayer(name: string): Promise<void> {
    await this.engine.getImage(layerTag(name)).remove({ force: true, noprune: true }).catch(tolerate(404));
  }

  reap(label: string): Promise<void> {
    return reap(this.engine, label);
  }

  private imageFor(order: EnvironmentOrder): Promise<Image> {
    const { image, build, platform } = order;
    if (build) return built(this.engine, build, platform, order);
    if (image) return pulled(this.engine, image, platform, order);
    throw new EnvironmentError(
      'the docker sandbox needs an image: give the task `image` or `dockerfile`, or pass --image',
    );
  }
}

/** The engine is looked for each time, which costs one request, so that one that has restarted is found again. */
export async function findBackend(): Promise<Backend> {
  return new Backend(await connect(candidates(process.env)));
}
