import type { IncomingHttpHeaders } from 'node:http';
import { Agent, ProxyAgent, type Dispatcher } from 'undici';
import type { Fault } from './faults.js';
import { redactAnswer, redactError } from './redact.js';
import type { Provider } from './types.js';
import { title, type Upstream } from './upstreams.js';

// Lists of what may pass, so that the agent can neither choose an account nor steer a proxy on the way.
const REQUEST_HEADER =
  /^(accept|user-agent|anthropic-(version|beta)|openai-beta|originator|(session|thread|conversation)[-_]id|x-app|x-goog-api-client|x-client-request-id|x-(stainless|codex|openai|claude-code)-.+)$/;
const RESPONSE_HEADER =
  /^(content-type|(x-)?request-id|retry-after(-ms)?|x-should-retry|openai-model|x-reasoning-included|(x-codex|x-ratelimit|anthropic-ratelimit)-.+)$/;
const QUERY_PARAMETER = /^(beta|alt|limit|after_id|before_id|pageSize|pageToken|client_version)$/;

const LONGEST_DETAIL = 300;

export interface Outgoing {
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  /** Without one, the request is a GET. */
  body?: string;
}

/** Talks to one provider with the real key, and keeps that key out of what comes back. */
export class UpstreamClient {
  private readonly dispatcher: Dispatcher;

  constructor(
    readonly provider: Provider,
    private readonly upstream: Upstream,
  ) {
    // Many proxies open tunnels to port 443 only, so plain HTTP goes without one.
    this.dispatcher = upstream.proxy ? new ProxyAgent({ uri: upstream.proxy.href, proxyTunnel: false }) : new Agent();
  }

  /** Follows no redirect, and waits for as long as the model takes. */
  send({ path, query, headers, body }: Outgoing, signal: AbortSignal): Promise<Dispatcher.ResponseData> {
    const { origin, pathname, searchParams } = this.upstream.baseUrl;
    const allowed = [...query].filter(([name]) => QUERY_PARAMETER.test(name));
    const search = new URLSearchParams([...searchParams, ...allowed]).toString();
    return this.dispatcher.request({
      origin,
      path: pathname.replace(/\/+$/, '') + path + (search && `?${search}`),
      method: body === undefined ? 'GET' : 'POST',
      headers: this.requestHeaders(headers),
      body,
      signal,
      headersTimeout: 0,
      bodyTimeout: 0,
    });
  }

  cleanHeaders(headers: IncomingHttpHeaders): Record<string, string> {
    return Object.fromEntries(pick(headers, RESPONSE_HEADER).map(([name, value]) => [name, this.cleanAnswer(value)]));
  }

  cleanAnswer(text: string): string {
    return redactAnswer(text, this.upstream.secrets);
  }

  cleanError(text: string): string {
    return redactError(text, this.upstream.secrets);
  }

  /** One line for the user. */
  explain({ cause, detail }: Fault): string {
    const name = `${title(this.provider)} (${this.upstream.baseUrl.host})`;
    const key = this.upstream.keyVariable;
    const said = this.cleanError(detail)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .slice(0, LONGEST_DETAIL)
      .replace(/[. ]+$/, '');
    switch (cause) {
      case 'key':
        return key
          ? `${name} refuses the key: ${said}. Check ${key}.`
          : `${name} wants a key, and none is set: ${said}.`;
      case 'credit':
        return `${name} has no credit or quota left: ${said}. Add credit, raise the limit, or use another key.`;
      case 'no-retry':
        return `${name} says not to try again: ${said}. Check the account's limits and the provider's status.`;
      case 'template':
        return `${name} has no chat template for the call: ${said}. Give the model one (llama.cpp needs --jinja).`;
      case 'model':
        return `${name}: ${said}. Check the name of the model, and the base URL.`;
      case 'setup':
        return `${name} cannot be used: ${said}. Check its base URL, its certificate and any proxy.`;
      default:
        return `${name}: ${said}`;
    }
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private requestHeaders(fromAgent: IncomingHttpHeaders): Record<string, string> {
    const betas = [this.upstream.headers, fromAgent].flatMap((headers) => headers['anthropic-beta'] ?? []).join(',');
    return {
      ...Object.fromEntries(pick(fromAgent, REQUEST_HEADER)),
      ...this.upstream.headers,
      ...(betas && { 'anthropic-beta': [...new Set(betas.split(','))].join(',') }),
      'content-type': 'application/json',
      'accept-encoding': 'identity',
    };
  }
}

function pick(headers: IncomingHttpHeaders, names: RegExp): [string, string][] {
  return Object.entries(headers).flatMap(([name, value]) => (names.test(name) ? [[name, String(value)]] : []));
}
