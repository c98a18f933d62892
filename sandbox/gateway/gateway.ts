import { randomBytes, timingSafeEqual } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { Health } from './health.js';
import type { ModelApi } from './model-api.js';
import { Rejection } from './rejection.js';
import type { GatewayOptions } from './types.js';
import { proxyVariables, TUNNEL_OPEN, WebProxy } from './web-proxy.js';

const KEY_VARIABLES = [
  'ANTHROPIC_API_KEY',
  'OPENAI_API_KEY',
  'CODEX_API_KEY',
  'GEMINI_API_KEY',
  'GOOGLE_API_KEY',
  'GOOGLE_GENERATIVE_AI_API_KEY',
];

/** The only way out of the sandbox for one start of an agent. It listens on no port. */
export class Gateway {
  private readonly token = `pawl-${randomBytes(24).toString('hex')}`;
  private readonly server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 });
  private readonly closing = new AbortController();
  private readonly connections = new Set<Duplex>();
  private readonly modelRequests = new Set<Promise<void>>();
  /** What the sandbox calls the gateway. Some clients ignore NO_PROXY, and ask the proxy for it. */
  private readonly ownHosts = new Set<string>();
  private readonly health: Health;
  private readonly proxy: WebProxy;
  /** Loaded at the first request, since its HTTP client is heavy and many agents call no model. */
  private models: ModelApi | undefined;

  constructor(private readonly options: GatewayOptions) {
    setMaxListeners(0, this.closing.signal);
    this.health = new Health(options);
    this.proxy = new WebProxy(options, this.closing.signal);
    this.server.on('request', (request, response) => {
      this.serve(request, response).catch((error: unknown) => Rejection.from(error).send(response));
    });
    this.server.on('connect', (request, connection, head) => {
      connection.unshift(head);
      this.tunnel(request.url ?? '', connection).catch((error: unknown) => this.proxy.refuseTunnel(connection, error));
    });
  }

  accept(connection: Duplex): void {
    connection.on('error', () => connection.destroy());
    if (this.closing.signal.aborted) return void connection.destroy();
    this.connections.add(connection);
    connection.once('close', () => this.connections.delete(connection));
    this.server.emit('connection', connection);
  }

  /** The variables of a sandbox that reaches this gateway at `url`. */
  env(url: string): Record<string, string> {
    const { origin, host } = new URL(url);
    this.ownHosts.add(host);
    return {
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_API_BASE: origin,
      OPENAI_BASE_URL: `${origin}/v1`,
      OPENAI_API_BASE: `${origin}/v1`,
      GOOGLE_GEMINI_BASE_URL: origin,
      GEMINI_API_BASE: `${origin}/v1beta`,
      ...Object.fromEntries(KEY_VARIABLES.map((name) => [name, this.token])),
      ...(this.options.allowHosts.length > 0 && proxyVariables(url)),
    };
  }

  /** Whether the agent's latest model call went unanswered because of a provider's fault. */
  get starved(): boolean {
    return this.health.starved;
  }

  /** Aborts the calls in flight, and reports their usage so far. No callback fires once this resolves. */
  async close(): Promise<void> {
    this.closing.abort();
    for (const connection of this.connections) connection.destroy();
    await Promise.allSettled(this.modelRequests);
    await this.models?.close();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    this.closing.signal.throwIfAborted();
    const target = request.url ?? '';
    const isDirect = target.startsWith('/');
    const address = isDirect ? `http://gateway${target}` : target;
    if (!URL.canParse(address)) throw new Rejection(400, 'the request has no valid URL.');
    const url = new URL(address);
    if (!isDirect && !this.ownHosts.has(url.host)) return this.proxy.forward(request, url, response);

    if (!this.hasToken(request, url)) {
      if (request.method === 'POST')
        this.health.rejected("the agent did not use the key in its sandbox's environment.");
      throw new Rejection(401, "use the key in this sandbox's environment.");
    }
    const served = this.serveModel(request, url, response);
    this.modelRequests.add(served);
    await served.finally(() => this.modelRequests.delete(served));
  }

  private async serveModel(request: IncomingMessage, url: URL, response: ServerResponse): Promise<void> {
    const { ModelApi } = await import('./model-api.js');
    this.closing.signal.throwIfAborted();
    this.models ??= new ModelApi(this.options, this.health, this.closing.signal);
    await this.models.serve(request, url, response);
  }

  private async tunnel(authority: string, connection: Duplex): Promise<void> {
    if (!this.ownHosts.has(authority)) return this.proxy.tunnel(authority, connection);
    connection.write(TUNNEL_OPEN);
    this.server.emit('connection', connection);
  }

  private hasToken({ headers }: IncomingMessage, url: URL): boolean {
    const bearer = headers.authorization?.replace(/^Bearer /i, '');
    const token = Buffer.from(this.token);
    return [bearer, headers['x-api-key'], headers['x-goog-api-key'], headers['api-key'], url.searchParams.get('key')]
      .map((offered) => Buffer.from(String(offered)))
      .some((offered) => offered.length === token.length && timingSafeEqual(offered, token));
  }
}
