import type { ServerResponse } from 'node:http';
import { parse } from './json.js';
import type { Provider } from './types.js';

/** What each provider's clients skip in a stream. Some of Gemini's fail on a comment. */
const KEEP_ALIVES: Record<Provider, string> = {
  anthropic: 'event: ping\ndata: {"type":"ping"}\n\n',
  openai: ': keep-alive\n\n',
  gemini: '\n',
};

/** The agent's end of a model call. A stream is kept alive, so that its client waits for a held or a silent model. */
export class AgentResponse {
  /** Whether the agent has seen some of an answer, after which the call cannot be tried again. */
  begun = false;
  private keepAlive: NodeJS.Timeout | undefined;

  constructor(private readonly response: ServerResponse) {
    response.once('close', () => clearInterval(this.keepAlive));
  }

  keepStreamAlive(provider: Provider, everyMs: number): void {
    const { response } = this;
    this.keepAlive = setInterval(() => {
      if (response.writableEnded || response.destroyed) return clearInterval(this.keepAlive);
      if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.write(KEEP_ALIVES[provider]);
    }, everyMs).unref();
  }

  begin(status: number, headers: Record<string, string>): void {
    this.begun = true;
    if (!this.response.headersSent) this.response.writeHead(status, headers);
  }

  /** An answer is small enough to queue, so a slow reader holds up neither the provider nor the meter. */
  write(text: string): void {
    this.keepAlive?.refresh();
    this.response.write(text);
  }

  /** Once a keep-alive has opened the stream, an error can only be one of its events. */
  fail(status: number, headers: Record<string, string>, body: string): void {
    if (!this.response.headersSent) return void this.response.writeHead(status, headers).end(body);
    const error = parse(body) ?? { type: 'error', error: { code: status, message: body } };
    this.response.end(`event: error\ndata: ${JSON.stringify(error)}\n\n`);
  }
}
