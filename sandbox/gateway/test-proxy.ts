import { setMaxListeners } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Sandbox, SandboxProvider } from '../sandbox.js';
import { Rejection } from './rejection.js';
import { proxyVariables, WebProxy } from './web-proxy.js';

/** The way out for a task's own commands. Unlike the gateway, it leads only to the allowed hosts, and to no model. */
export class TestProxy {
  private readonly server = createServer({ requestTimeout: 0 });
  private readonly closing = new AbortController();

  constructor(allowHosts: string[]) {
    setMaxListeners(0, this.closing.signal);
    const proxy = new WebProxy({ allowHosts }, this.closing.signal, '--tester-allow-host');
    const forward = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
      if (!URL.canParse(request.url ?? ''))
        throw new Rejection(400, 'this is a proxy, so a request needs a whole URL.');
      await proxy.forward(request, new URL(request.url ?? ''), response);
    };
    this.server.on('request', (request, response) => {
      forward(request, response).catch((error: unknown) => Rejection.from(error).send(response));
    });
    this.server.on('connect', (request, connection, head) => {
      connection.unshift(head);
      proxy.tunnel(request.url ?? '', connection).catch((error: unknown) => proxy.refuseTunnel(connection, error));
    });
  }

  readonly accept = (connection: Duplex): void => {
    connection.on('error', () => connection.destroy());
    this.server.emit('connection', connection);
  };

  /** Cuts every connection to a host, and lets no more be made. */
  close(): void {
    this.closing.abort();
  }
}

/** The same provider, with sandboxes whose commands reach these hosts through a proxy. */
export function withAllowedHosts(provider: SandboxProvider, allowHosts: string[]): SandboxProvider {
  const { accept } = new TestProxy(allowHosts);
  const open: SandboxProvider['open'] = async (spec) => {
    const sandbox = await provider.open({ ...spec, onConnection: accept });
    const env = sandbox.gatewayUrl ? proxyVariables(sandbox.gatewayUrl, Object.keys(spec.services ?? {})) : {};
    const run: Sandbox['run'] = (command, options) =>
      sandbox.run(command, { ...options, env: { ...env, ...options.env } });
    return Object.assign(Object.create(sandbox) as Sandbox, { run });
  };
  return Object.assign(Object.create(provider) as SandboxProvider, { open });
}
