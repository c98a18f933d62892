import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { createServer, type AddressInfo, type ListenOptions, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';

export type OnConnection = (connection: Duplex) => void;

/** The host's end of a sandbox's way to the gateway. */
export interface Listener {
  /** As commands see it. */
  url: string;
  /** The unix socket to relay to, for commands that have a network of their own. */
  socket?: string;
  close(): void;
}

/** In a network of the sandbox's own any port is free. This one is below the ephemeral range, and no tool's default. */
export const RELAY_PORT = 28417;
export const RELAY_URL = `http://127.0.0.1:${RELAY_PORT}`;

export async function listenOnLoopback(onConnection: OnConnection): Promise<Listener> {
  const { server, close } = await listen({ host: '127.0.0.1', port: 0 }, onConnection);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}

/** Linux only. A socket's path may be 107 bytes at most, so it is reached through a descriptor of its folder. */
export async function listenInFolder(folder: string, onConnection: OnConnection): Promise<Listener> {
  const name = `gateway-${randomUUID()}`;
  const descriptor = openSync(folder, 'r');
  const { server, close } = await listen({ path: `/proc/self/fd/${descriptor}/${name}` }, onConnection);
  server.once('close', () => closeSync(descriptor));
  return { url: RELAY_URL, socket: join(folder, name), close };
}

async function listen(
  address: ListenOptions,
  onConnection: OnConnection,
): Promise<{ server: Server; close: () => void }> {
  const connections = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (connection) => {
    connections.add(connection);
    connection.on('error', () => connection.destroy()).once('close', () => connections.delete(connection));
    onConnection(connection);
  });
  await once(server.listen(address).unref(), 'listening');
  const close = (): void => {
    if (server.listening) server.close();
    for (const connection of connections) connection.destroy();
  };
  return { server, close };
}
