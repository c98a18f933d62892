import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import {
  request as httpRequest,
  STATUS_CODES,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http';
import { connect, isIP, isIPv6, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { allowedBy, isLocalAddress, parseAuthority } from './allow-list.js';
import { Rejection } from './rejection.js';
import type { GatewayOptions } from './types.js';

export const TUNNEL_OPEN = 'HTTP/1.1 200 Connection Established\r\n\r\n';

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade|expect)$/;

/** The variables that send a sandbox's requests through the proxy at `url`, except those for itself and for `direct` hosts. */
export function proxyVariables(url: string, direct: readonly string[] = []): Record<string, string> {
  const { origin, hostname } = new URL(url);
  const own = [...new Set([hostname, 'localhost', '127.0.0.1', '::1', ...direct])].join(',');
  return {
    HTTP_PROXY: origin,
    HTTPS_PROXY: origin,
    NO_PROXY: own,
    http_proxy: origin,
    https_proxy: origin,
    no_proxy: own,
  };
}

/** An HTTP proxy to the allowed hosts, and to nothing else. */
export class WebProxy {
  constructor(
    private readonly options: Pick<GatewayOptions, 'allowHosts' | 'resolve'>,
    private readonly closing: AbortSignal,
    /** The flag that allows a further host. */
    private readonly flag = '--allow-host',
  ) {}

  async tunnel(authority: string, client: Duplex): Promise<void> {
    const server = await this.dial(authority);
    client.write(TUNNEL_OPEN);
    // A failure in either direction destroys both ends, and leaves nobody to tell.
    await Promise.allSettled([pipeline(client, server), pipeline(server, client)]);
  }

  refuseTunnel(connection: Duplex, error: unknown): void {
    const { status, body } = Rejection.from(error);
    // Most clients show only the status line of a refused tunnel.
    const reason = status === 403 ? `Forbidden (see ${this.flag})` : STATUS_CODES[status];
    const head = [`HTTP/1.1 ${status} ${reason}`, 'connection: close', `content-length: ${Buffer.byteLength(body)}`];
    connection.resume().end(`${head.join('\r\n')}\r\n\r\n${body}`);
  }

  async forward(request: IncomingMessage, url: URL, response: ServerResponse): Promise<void> {
    if (url.protocol !== 'http:') throw new Rejection(400, `use CONNECT to reach ${url.protocol}//${url.host}.`);
    const server = await this.dial(`${url.hostname}:${url.port || 80}`);
    const outgoing = httpRequest({
      createConnection: () => server,
      method: request.method,
      path: url.pathname + url.search,
      // The agent's own Host header could name another site at the same address.
      headers: { ...endToEnd(request.headers), host: url.host },
    });
    // Errors surface below, while waiting for the answer or in its stream.
    outgoing.on('error', () => server.destroy());
    response.once('close', () => outgoing.destroy());
    request.pipe(outgoing);
    try {
      const [answer] = (await once(outgoing, 'response')) as [IncomingMessage];
      await pipeline(answer, response.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers)));
    } catch {
      throw new Rejection(502, `${url.host} did not answer.`);
    }
  }

  private async dial(authority: string): Promise<Socket> {
    const target = parseAuthority(authority);
    const rule = target && allowedBy(this.options.allowHosts, target);
    if (!rule) throw new Rejection(403, `${authority} is not allowed. To allow it, pass ${this.flag} ${authority}.`);
    const { hostname, port } = target;
    const unreachable = new Rejection(502, `${authority} cannot be reached.`);

    const addresses = await this.resolve(hostname).catch(() => []);
    if (addresses.length === 0) throw unreachable;
    if (rule === 'wildcard' && addresses.some(isLocalAddress)) {
      throw new Rejection(403, `${hostname} has a local address. To allow it, pass ${this.flag} ${authority}.`);
    }
    const checked = addresses.map((address) => ({ address, family: isIPv6(address) ? 6 : 4 }));
    const socket = connect({
      host: hostname,
      port,
      signal: this.closing,
      allowHalfOpen: true,
      autoSelectFamily: true,
      // A second look-up could give other addresses than those that were checked.
      lookup: (_hostname, _options, done) => setImmediate(done, null, checked),
    });
    await once(socket, 'connect').catch(() => Promise.reject(unreachable));
    return socket;
  }

  private async resolve(hostname: string): Promise<string[]> {
    if (isIP(hostname)) return [hostname];
    if (this.options.resolve) return this.options.resolve(hostname);
    return (await lookup(hostname, { all: true })).map(({ address }) => address);
  }
}

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)));
}
