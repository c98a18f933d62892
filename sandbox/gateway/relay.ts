import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { retryDelay } from './backoff.js';
import { connectionFault, eventFault, statusFault, type Fault } from './faults.js';
import type { Format } from './formats/format.js';
import type { Health } from './health.js';
import type { Json } from './json.js';
import { Meter } from './meter.js';
import { readPieces } from './pieces.js';
import { Rejection } from './rejection.js';
import type { Outgoing, UpstreamClient } from './upstream-client.js';

interface RelayOptions {
  format: Format;
  client: UpstreamClient;
  outgoing: Outgoing;
  response: ServerResponse;
  health: Health;
  /** Aborts when the gateway closes. */
  closing: AbortSignal;
  /** Picks out the events that only the gateway asked for. */
  isUnasked?: (event: Json) => boolean;
  /** Called once for a call that the provider began to answer, before the agent sees the answer end. */
  report: (meter: Meter) => void;
}

/** An attempt that failed before the agent saw anything of it. */
interface Setback {
  fault: Fault;
  headers: IncomingHttpHeaders;
}

const CUT_SHORT: Fault = { cause: 'outage', detail: 'the answer ended early' };

/** Carries one model call to its provider and the answer back, and sits out the provider's faults. */
export class Relay {
  private readonly abandoned = new AbortController();
  private readonly meter: Meter;
  private reportedFault: Fault | null = null;
  private state: 'unanswered' | 'answered' | 'settled' = 'unanswered';

  constructor(private readonly options: RelayOptions) {
    this.meter = new Meter(options.format);
  }

  async run(): Promise<void> {
    const { response, closing, health, client } = this.options;
    const { signal } = this.abandoned;
    const abandon = (): void => this.abandoned.abort();
    closing.addEventListener('abort', abandon);
    // Once the model has finished, its usage is worth waiting for even if the agent is gone.
    response.once('close', () => this.meter.finished || abandon());
    let setback: Setback | null = null;
    try {
      for (let failures = 1; !signal.aborted; failures++) {
        setback = await this.attempt();
        if (!setback) return;
        health.hold(this, client.explain(setback.fault));
        await sleep(retryDelay(failures, setback.headers), undefined, { signal });
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      closing.removeEventListener('abort', abandon);
      if (setback && !response.headersSent) health.ended(setback.fault);
      health.release(this);
      this.report();
    }
  }

  private async attempt(): Promise<Setback | null> {
    const { client, outgoing, response } = this.options;
    try {
      const answer = await client.send(outgoing, this.abandoned.signal);
      return await (answer.statusCode < 300 ? this.passAnswer(answer) : this.passError(answer));
    } catch (error) {
      this.abandoned.signal.throwIfAborted();
      const fault = connectionFault(error);
      if (!response.headersSent) return fault.cause === 'outage' ? { fault, headers: {} } : this.reject(fault);
      this.settle(this.streamFault);
      if (this.meter.finished) response.end();
      else response.destroy();
      return null;
    }
  }

  private async passError({ statusCode, headers, body }: Dispatcher.ResponseData): Promise<Setback | null> {
    const { client, health, response } = this.options;
    const text = await body.text();
    const fault = statusFault(statusCode, text, health.hasAnswered(client.provider));
    if (fault.cause === 'outage') return { fault, headers };
    if (fault.cause === 'setup') return this.reject(fault);
    this.settle(fault);
    response.writeHead(statusCode, client.cleanHeaders(headers)).end(client.cleanError(text));
    return null;
  }

  private async passAnswer({ statusCode, headers, body }: Dispatcher.ResponseData): Promise<Setback | null> {
    const { client, health, response, isUnasked } = this.options;
    for await (const piece of readPieces(body)) {
      const fault = piece.events.map(eventFault).find(Boolean) ?? null;
      if (!response.headersSent) {
        if (fault?.cause === 'outage') return { fault, headers };
        health.release(this);
        response.writeHead(statusCode, client.cleanHeaders(headers));
      }
      if (!fault && piece.events.length > 0) this.begin();
      this.meter.read(piece);
      this.reportedFault ??= fault;
      // A client may hang up at an error, though the usage can still follow it.
      if (this.meter.ended) this.settle(this.streamFault);
      else if (fault) this.judge(fault);
      if (!piece.last && isUnasked && piece.events.some(isUnasked)) continue;
      // An answer is small enough to queue, so a slow reader holds up neither the provider nor the meter.
      response.write(fault ? client.cleanError(piece.text) : client.cleanAnswer(piece.text));
    }
    if (!response.headersSent) return { fault: CUT_SHORT, headers };
    this.settle(this.streamFault);
    response.end();
    return null;
  }

  /** What is wrong with the answer, if it ends here. */
  private get streamFault(): Fault | null {
    return this.reportedFault ?? (this.meter.finished ? null : CUT_SHORT);
  }

  private begin(): void {
    if (this.state === 'unanswered') this.state = 'answered';
    this.options.health.answered(this.options.client.provider);
  }

  private reject(fault: Fault): null {
    this.settle(fault);
    new Rejection(502, this.options.client.explain(fault)).send(this.options.response);
    return null;
  }

  /** Tells the trial how the call went, before the agent can act on it. */
  private settle(fault: Fault | null): void {
    if (this.state === 'settled') return;
    this.report();
    this.judge(fault);
  }

  private judge(fault: Fault | null): void {
    const { health, client } = this.options;
    health.ended(fault);
    if (fault && fault.cause !== 'outage' && fault.cause !== 'request') {
      health.refuse(client.provider, client.explain(fault));
    }
  }

  private report(): void {
    const isDue = this.state === 'answered';
    this.state = 'settled';
    if (isDue) this.options.report(this.meter);
  }
}
