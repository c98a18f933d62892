import { readFileSync } from 'node:fs';
import { unescape } from 'node:querystring';
import { rootCertificates } from 'node:tls';
import { Agent, ProxyAgent, request, type Dispatcher } from 'undici';
import { InputError } from '../../dags/input-error.js';
import { hostProxy } from '../../store/host-proxy.js';
import { checkArchiveSize } from './limits.js';
import type { PipSettings } from './pip-settings.js';

const MAX_REDIRECTS = 10;
const TRIES = 3;

interface Download {
  /** Where the redirects ended. */
  url: URL;
  bytes: Buffer;
}

/** Downloads from a Python index, with pip's proxy, certificates and passwords. */
export class IndexClient {
  private readonly dispatchers: Dispatcher[] = [];
  private readonly tls: { ca?: string[] };

  constructor(private readonly settings: PipSettings) {
    const wrong = settings.indexes.findIndex((index) => !/^https?:$/.test(URL.parse(index)?.protocol ?? ''));
    if (wrong >= 0) throw new InputError(`pip's ${wrong ? 'extra-' : ''}index-url is not an http or https address.`);
    this.tls = settings.cert ? { ca: [...rootCertificates, readFileSync(settings.cert, 'utf8')] } : {};
  }

  /** Gives `null` if there is no such page. */
  async get(start: URL): Promise<Download | null> {
    for (let url = start, hops = 0; hops < MAX_REDIRECTS; hops++) {
      const { statusCode, location, bytes } = await this.send(url);
      if (statusCode === 200) return { url, bytes };
      if (statusCode === 404) return null;
      if (!location) throw new Error(`${url.host} answered with status ${statusCode}. Check pip's index-url.`);
      url = new URL(location, url);
    }
    throw new Error(`${start.host} redirects more than ${MAX_REDIRECTS} times. Check pip's index-url.`);
  }

  async close(): Promise<void> {
    await Promise.all(this.dispatchers.map((dispatcher) => dispatcher.destroy()));
  }

  private async send(url: URL, tries = TRIES): Promise<{ statusCode: number; location?: string; bytes: Buffer }> {
    try {
      const { statusCode, headers, body } = await request(url.origin + url.pathname + url.search, {
        dispatcher: this.dispatcherFor(url),
        headers: { accept: 'text/html, */*;q=0.1', 'user-agent': 'pawl', ...this.passwordFor(url) },
      });
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of body as AsyncIterable<Buffer>) {
        chunks.push(chunk);
        size += chunk.length;
        checkArchiveSize(Math.max(size, Number(headers['content-length'] ?? 0)));
      }
      if (statusCode < 500 || tries === 1)
        return { statusCode, location: headers.location?.toString(), bytes: Buffer.concat(chunks) };
    } catch (error) {
      if (error instanceof InputError) throw error;
      const fix = "Check pip's index-url, proxy and cert.";
      if (tries === 1) throw new Error(`${url.host}: ${(error as Error).message}. ${fix}`, { cause: error });
    }
    return this.send(url, tries - 1);
  }

  private dispatcherFor(url: URL): Dispatcher {
    const { tls, settings } = this;
    const usual = settings.proxy ? null : hostProxy(url, process.env);
    if (typeof usual === 'string') throw new InputError(usual);
    const proxy = settings.proxy?.replace(/^(?!\w+:\/\/)/, 'http://') ?? usual?.href;
    const dispatcher = proxy
      ? new ProxyAgent({ uri: proxy, proxyTunnel: false, requestTls: tls, proxyTls: tls })
      : new Agent({ connect: tls });
    this.dispatchers.push(dispatcher);
    return dispatcher;
  }

  /** An index's password goes to that index alone, and not to where it links or redirects. */
  private passwordFor({ origin }: URL): { authorization?: string } {
    const index = this.settings.indexes.map((text) => new URL(text)).find((own) => own.origin === origin);
    if (!index?.username) return {};
    const pair = `${unescape(index.username)}:${unescape(index.password)}`;
    return { authorization: `Basic ${Buffer.from(pair).toString('base64')}` };
  }
}
