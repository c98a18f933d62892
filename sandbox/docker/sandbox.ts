import { chmodSync } from 'node:fs';
import type Docker from 'dockerode';
import pLimit from 'p-limit';
import { EnvironmentError } from '../environment.js';
import { stoppable } from '../host-command.js';
import { RELAY_URL } from '../relay/listener.js';
import { makePlaces, type Places, MOUNTED_TOOLS, type RunOptions, type Sandbox, type SandboxSpec } from '../sandbox.js';
import { startCommand, type Command } from './command.js';
import { containerOptions, layerTag, placesOf } from './container.js';
import { Keeper } from './keeper.js';
import { removeContainer } from './labels.js';
import { NODE_PATH } from './node-runtime.js';
import { openContainer, type Made } from './open-container.js';
import { describeChanges } from './outside-changes.js';
import { hasShell } from './readiness.js';
import { Relay } from './relay.js';

/** The images that are known to have one. */
const withShell = new Set<string>();

export function openSandbox(engine: Docker, spec: SandboxSpec): Promise<Sandbox> {
  return openContainer(
    engine,
    spec,
    containerOptions,
    (made) => new DockerSandbox(spec, { ...made, keeper: new Keeper(made.container) }),
  );
}

interface Parts extends Made {
  keeper: Keeper;
}

class DockerSandbox implements Sandbox {
  readonly places: Places;
  readonly tools = MOUNTED_TOOLS;
  readonly node = NODE_PATH;
  readonly gatewayUrl: string | null;
  /** A command that began during a pause would not be held by it, and a sweep changes the owners of files. */
  private readonly inTurn = pLimit(1);
  private busy = false;

  constructor(
    private readonly spec: SandboxSpec,
    private readonly parts: Parts,
  ) {
    this.places = placesOf(spec);
    this.gatewayUrl = spec.onConnection ? RELAY_URL : null;
  }

  async start(): Promise<void> {
    const { container, image, keeper } = this.parts;
    if (!withShell.has(image.Id) && !(await hasShell(container)))
      throw new EnvironmentError(`the image ${image.RepoTags?.[0] ?? image.Id} has no /bin/sh to run commands in`);
    withShell.add(image.Id);
    await keeper.start();
  }

  async run(command: string, options: RunOptions): Promise<number> {
    const { container, keeper } = this.parts;
    const { folder, onConnection } = this.spec;
    // apt and database servers do their work in /tmp as other users.
    chmodSync(makePlaces(folder).tmp, 0o1777);
    const relay = onConnection && new Relay(container, onConnection);
    let started: Command;
    try {
      started = await this.inTurn(async () => {
        this.busy = true;
        await relay?.start();
        return startCommand({ ...this.parts, workspace: this.places.workspace }, command, options);
      });
      await endOrAbort(started.ended, options.signal);
    } finally {
      await relay?.release();
      await this.inTurn(() => keeper.sweep()).finally(() => (this.busy = false));
    }
    return started.exitCode();
  }

  whilePaused<Result>(work: () => Promise<Result>): Promise<Result> {
    const { keeper } = this.parts;
    return this.inTurn(async () => {
      if (!this.busy) return work();
      try {
        await keeper.pause();
        return await work();
      } finally {
        keeper.resume();
      }
    });
  }

  changesOutside(): Promise<string> {
    return describeChanges(this, this.spec.folder, this.parts);
  }

  async keepLayer(name: string): Promise<void> {
    const [repo, tag] = layerTag(name).split(':');
    await this.parts.container.commit({
      _query: { container: this.parts.container.id, repo, tag, pause: false },
      _body: {},
    });
  }

  /** The keeper ends when Pawl hangs up, and the engine then removes its container. */
  async leave(): Promise<void> {
    if (this.busy || this.parts.services) await this.close();
    else this.parts.keeper.hangUp();
  }

  async close(): Promise<void> {
    const { container, keeper, services } = this.parts;
    // The sweep hands the places back. If it fails, the container is gone already.
    if (this.busy) await keeper.sweep().catch(() => undefined);
    try {
      await removeContainer(container);
    } finally {
      keeper.hangUp();
      await services?.close();
    }
  }
}

function endOrAbort(ended: Promise<unknown>, signal: AbortSignal | undefined): Promise<unknown> {
  return new Promise(
    (resolve, reject) => void stoppable(ended, signal, () => resolve(undefined)).then(resolve, reject),
  );
}
