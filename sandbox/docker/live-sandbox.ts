import type Docker from 'dockerode';
import type { Node, Tree } from '../../store/tree.js';
import { EnvironmentError } from '../environment.js';
import { RELAY_URL } from '../relay/listener.js';
import { MOUNTED_PLACES, MOUNTED_TOOLS, type LiveSandbox, type LiveSpec, type Sandbox } from '../sandbox.js';
import { Archives } from './archive.js';
import { liveContainerOptions } from './container.js';
import { tolerate } from './engine.js';
import { Keeper } from './keeper.js';
import { removeContainer } from './labels.js';
import { runLive } from './live-command.js';
import { startImage } from './live-start.js';
import { NODE_PATH } from './node-runtime.js';
import { openContainer, type Made } from './open-container.js';
import { hasShell } from './readiness.js';
import { Relay } from './relay.js';

export async function openLiveSandbox(engine: Docker, spec: LiveSpec): Promise<LiveSandbox> {
  if (spec.network) await outsideNetwork(engine);
  return openContainer(engine, spec, liveContainerOptions, (made) => new DockerLiveSandbox(spec, { ...made, engine }));
}

export async function outsideNetwork(engine: Docker): Promise<Docker.Network> {
  const bridge = engine.getNetwork('bridge');
  if (await bridge.inspect().catch(tolerate(404))) return bridge;
  throw new EnvironmentError('the task needs the network, and this Docker engine has no `bridge` network to give it');
}

interface Parts extends Made {
  engine: Docker;
}

class DockerLiveSandbox implements LiveSandbox {
  readonly workdir: string;
  private readonly keeper: Keeper;
  private readonly archives: Archives;
  private readonly relay: Relay | undefined;
  private network: 'none' | 'bridge' | null = 'none';

  constructor(
    private readonly spec: LiveSpec,
    private readonly parts: Parts,
  ) {
    this.workdir = spec.workdir ?? '/';
    this.keeper = new Keeper(parts.container);
    this.archives = new Archives(parts.container, spec.blobs);
    this.relay = spec.onConnection && new Relay(parts.container, spec.onConnection);
  }

  async start(): Promise<void> {
    const { container, image } = this.parts;
    if (!(await hasShell(container))) throw new EnvironmentError("the task's image has no /bin/sh to run commands in");
    await this.keeper.start();
    await this.setOnline(this.spec.network);
    await startImage(container, image, this.spec);
    await this.relay?.start();
  }

  as(name: string | null, folder = this.workdir): Sandbox {
    const { container, image } = this.parts;
    const user = name ?? (image.Config.User || '0');
    return {
      places: { ...MOUNTED_PLACES, workspace: folder },
      tools: MOUNTED_TOOLS,
      node: NODE_PATH,
      gatewayUrl: this.relay ? RELAY_URL : null,
      run: (command, options) => runLive(container, { command, user, folder }, options),
      async whilePaused(work) {
        await container.pause();
        try {
          return await work();
        } finally {
          await container.unpause();
        }
      },
      close: () => this.close(),
    };
  }

  put(files: Tree, folder: string): Promise<void> {
    return this.archives.put(files, folder);
  }

  get(path: string, maxBytes: number): Promise<Node | null> {
    return this.archives.get(path, maxBytes);
  }

  async setOnline(online: boolean): Promise<void> {
    const { engine, container, services } = this.parts;
    if (services) {
      if (online === this.spec.network) return;
      throw new EnvironmentError('a container with services cannot join or leave the network once it runs');
    }
    if (online === (this.network === 'bridge')) return;
    const outside = await outsideNetwork(engine);
    // The engine treats `none` as a network too, and one that admits no other.
    if (this.network) await engine.getNetwork(this.network).disconnect({ Container: container.id });
    if (online) await outside.connect({ Container: container.id });
    this.network = online ? 'bridge' : null;
  }

  async close(): Promise<void> {
    await this.relay?.release();
    try {
      await removeContainer(this.parts.container);
    } finally {
      this.keeper.hangUp();
      await this.parts.services?.close();
    }
  }
}
