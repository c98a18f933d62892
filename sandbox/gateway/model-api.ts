import type { IncomingMessage, ServerResponse } from 'node:http';
import { callUsage } from './call-usage.js';
import { connectionFault } from './faults.js';
import type { Health } from './health.js';
import { object, parse, string, type Json } from './json.js';
import { isLocalServer } from './local-server.js';
import type { Meter } from './meter.js';
import { loadPrices } from './prices.js';
import { Rejection } from './rejection.js';
import { Relay } from './relay.js';
import { readJson } from './request-body.js';
import { findRoute, type Route } from './routes.js';
import { DEFAULT_STALL_MS, type GatewayOptions } from './types.js';
import { UpstreamClient, type Outgoing } from './upstream-client.js';
import { findUpstream } from './upstreams.js';

const CODEX_METADATA = 'x-codex-turn-metadata';

/** The providers' APIs as the agent sees them. */
export class ModelApi {
  private readonly clients = new Map<string, UpstreamClient>();

  constructor(
    private readonly options: GatewayOptions,
    private readonly health: Health,
    private readonly closing: AbortSignal,
  ) {}

  async serve(request: IncomingMessage, url: URL, response: ServerResponse): Promise<void> {
    const route = findRoute(request, url);
    const client = this.clientFor(route);
    const outgoing = { path: route.path, query: url.searchParams, headers: request.headers };
    if (route.kind === 'list') return this.passThrough(client, outgoing, response);

    const { format } = route;
    const body = await readJson(request);
    if (!this.options.openNetwork) format.removeWebAccess(body);
    if (!isCall(route)) return this.passThrough(client, { ...outgoing, body: JSON.stringify(body) }, response);

    const isUnasked = format.ensureUsage?.(body);
    const report = await this.reporter(route, request, body, client);
    if (this.closing.aborted || response.destroyed) return this.health.hungUp();
    if (!(await this.options.admit())) throw new Rejection(403, 'a limit on tokens, steps or cost is reached.');
    const { health, closing } = this;
    // The body is written anew, so that the provider cannot read it otherwise than the gateway did.
    const call = { ...outgoing, body: JSON.stringify(body) };
    const { stallMs = DEFAULT_STALL_MS } = this.options;
    const isStream = body.stream === true || url.searchParams.get('alt') === 'sse';
    const relay = { format, client, outgoing: call, response, isStream, stallMs, health, closing, isUnasked, report };
    await new Relay(relay).run();
  }

  async close(): Promise<void> {
    await Promise.all([...this.clients.values()].map((client) => client.close()));
  }

  private clientFor(route: Route): UpstreamClient {
    const { provider } = route.format;
    const upstream = findUpstream(provider, this.options.hostEnv);
    if (typeof upstream === 'string') {
      if (isCall(route)) this.health.unusable(provider, upstream);
      throw new Rejection(403, upstream);
    }
    const client = this.clients.get(provider) ?? new UpstreamClient(provider, upstream);
    this.clients.set(provider, client);
    return client;
  }

  private async reporter(
    route: Route,
    request: IncomingMessage,
    body: Json,
    client: UpstreamClient,
  ): Promise<(meter: Meter) => void> {
    const costOf = await loadPrices(this.options.prices, isLocalServer(client.provider, this.options.hostEnv));
    const requested = route.model ?? string(body.model);
    const metadata = request.headers[CODEX_METADATA] ?? object(body.client_metadata)[CODEX_METADATA];
    const compaction = route.kind === 'compact' || object(parse(string(metadata))).request_kind === 'compaction';
    return (meter) => {
      const usage = callUsage(meter, requested, costOf, (name) => client.cleanAnswer(name));
      const id = client.cleanAnswer(meter.id) || null;
      this.options.onCall({ provider: client.provider, id, ...usage, compaction });
    };
  }

  /** Agents manage without counts and lists, and many servers lack them: a failure here is no fault of the provider. */
  private async passThrough(client: UpstreamClient, outgoing: Outgoing, response: ServerResponse): Promise<void> {
    const { statusCode, headers, body } = await client.send(outgoing, this.closing).catch((error: unknown) => {
      throw new Rejection(502, client.explain(connectionFault(error)));
    });
    const text = await body.text();
    response.writeHead(statusCode, client.cleanHeaders(headers));
    response.end(statusCode < 300 ? client.cleanAnswer(text) : client.cleanError(text));
  }
}

function isCall({ kind }: Route): boolean {
  return kind === 'generate' || kind === 'compact';
}
