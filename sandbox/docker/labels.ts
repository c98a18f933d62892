import { setTimeout } from 'node:timers/promises';
import type Docker from 'dockerode';
import { awakeMs, awakeTimeout } from '../awake.js';
import { statusOf, tolerate } from './engine.js';
import { attach } from './streams.js';

const LABEL = 'pawl.sandbox';
const ROLE = 'pawl.role';
/** How long a keeper may take to hand the places back before its container is removed by force. */
const FAREWELL_MS = 60_000;

export function labelsFor(label: string, role: 'sandbox' | 'service' | 'network'): Record<string, string> {
  return { [LABEL]: label, [ROLE]: role };
}

/** Gives a container a standard input that closes when Pawl hangs up or dies. */
export const LIFELINE = { OpenStdin: true, StdinOnce: true, AttachStdin: true, Tty: false };

export async function reap(engine: Docker, label: string): Promise<void> {
  const filters = { label: [`${LABEL}=${label}`] };
  const containers = await engine.listContainers({ all: true, filters });
  await Promise.all(
    containers.map(async ({ Id, Labels, State }) => {
      const container = engine.getContainer(Id);
      if (Labels[ROLE] === 'sandbox' && State === 'running') await dismissKeeper(container);
      await removeContainer(container);
    }),
  );
  const networks = await engine.listNetworks({ filters });
  await Promise.all(networks.map(({ Id }) => removeNetwork(engine.getNetwork(Id))));
}

export async function removeContainer(container: Docker.Container): Promise<void> {
  const deadline = awakeMs() + FAREWELL_MS;
  for (;;) {
    try {
      return void (await container.remove({ force: true, v: true }).catch(tolerate(404)));
    } catch (error) {
      // The engine is removing it already, and its network is in use until that is done.
      if (statusOf(error) !== 409 || awakeMs() > deadline) throw error;
      await setTimeout(20);
    }
  }
}

export async function removeNetwork(network: Docker.Network): Promise<void> {
  await network.remove().catch(tolerate(404));
}

/** Closes its standard input, as Pawl's death would, so that it leaves no file of root's behind. */
async function dismissKeeper(container: Docker.Container): Promise<void> {
  try {
    const { socket } = await attach(container, { onStdout: () => undefined, onStderr: () => undefined });
    socket.end();
    await container.wait({ abortSignal: awakeTimeout(FAREWELL_MS) }).finally(() => socket.destroy());
  } catch {
    // It has ended already, or will be removed by force.
  }
}
