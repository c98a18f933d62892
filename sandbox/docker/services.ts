import { randomInt, randomUUID } from 'node:crypto';
import type Docker from 'dockerode';
import { EnvironmentError, type Service } from '../environment.js';
import type { SandboxSpec } from '../sandbox.js';
import { DEFAULT_PROCESSES } from './container.js';
import { reasonOf, statusOf } from './engine.js';
import { labelsFor, LIFELINE, removeContainer, removeNetwork } from './labels.js';
import { hasShell, startService } from './readiness.js';

/** Runs the service until standard input closes, which it does when Pawl dies. */
const TETHERED = 'exec 3<&0; "$@" 3<&- & service=$!; (read -r _ <&3; kill -9 $service) & wait $service';

/** A sandbox's services, on a network of their own. It leads nowhere else, unless the sandbox has `network`. */
export class Services {
  /** How a container joins the network. */
  readonly membership: Docker.HostConfig;
  private readonly networkName = `pawl-${randomUUID()}`;
  private readonly containers: Docker.Container[] = [];

  constructor(
    private readonly engine: Docker,
    private readonly spec: SandboxSpec,
  ) {
    // Older engines pass a name that is no service's on to the host's resolver, unless they are given another.
    this.membership = { NetworkMode: this.networkName, ...(!spec.network && { Dns: ['127.0.0.1'] }) };
  }

  async start(services: Readonly<Record<string, Service>>): Promise<void> {
    await this.createNetwork();
    const created = [];
    for (const [name, service] of Object.entries(services))
      created.push({ name, service, container: await this.create(name, service) });
    await Promise.all(created.map(({ name, service, container }) => startService(container, name, service)));
  }

  async close(): Promise<void> {
    await Promise.all(this.containers.map(removeContainer));
    await removeNetwork(this.engine.getNetwork(this.networkName));
  }

  /** Its subnet may be taken, so it has several tries. */
  private async createNetwork(triesLeft = 5): Promise<void> {
    try {
      await this.engine.createNetwork({
        Name: this.networkName,
        ...(!this.spec.network && closedNetwork()),
        Labels: labelsFor(this.spec.label, 'network'),
      });
    } catch (error) {
      if (!statusOf(error)) throw error;
      if (triesLeft > 1) return this.createNetwork(triesLeft - 1);
      throw new EnvironmentError(`cannot make a network for the task's services: ${reasonOf(error)}`);
    }
  }

  private async create(name: string, service: Service, tethered = true): Promise<Docker.Container> {
    const { Config } = await this.engine.getImage(service.image).inspect();
    const command = [Config.Entrypoint ?? [], service.command ?? Config.Cmd ?? []].flat();
    const container = await this.engine.createContainer({
      ...LIFELINE,
      Image: service.image,
      Entrypoint: tethered ? ['/bin/sh', '-c', TETHERED, 'sh', ...command] : command,
      Env: Object.entries(service.env ?? {}).map((entry) => entry.join('=')),
      Labels: labelsFor(this.spec.label, 'service'),
      StopSignal: 'SIGKILL',
      NetworkingConfig: { EndpointsConfig: { [this.networkName]: { Aliases: [name] } } },
      HostConfig: {
        ...this.membership,
        CapDrop: ['MKNOD', 'NET_RAW'],
        SecurityOpt: ['no-new-privileges'],
        PidsLimit: DEFAULT_PROCESSES,
        AutoRemove: true,
      },
    });
    this.containers.push(container);
    if (!tethered || (await hasShell(container))) return container;
    await removeContainer(container);
    return this.create(name, service, false);
  }
}

function closedNetwork(): Partial<Docker.NetworkCreateOptions> {
  // The engine's own address pools last for some thirty networks.
  const Subnet = `10.${randomInt(208, 224)}.${randomInt(256)}.${32 * randomInt(8)}/27`;
  return {
    Internal: true,
    // Otherwise the host has an address even on an internal network.
    Options: { 'com.docker.network.bridge.inhibit_ipv4': 'true' },
    IPAM: { Driver: 'default', Config: [{ Subnet }] },
  };
}
