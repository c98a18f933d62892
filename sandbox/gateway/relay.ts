import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { AgentResponse } from './agent-response.js';
import { isAnswer, isKeepAlive, isUnknownDocument } from './answers.js';
import { retryDelay } from './backoff.js';
import { connectionFault, eventFault, needsUser, statusFault, type Fault } from './faults.js';
import type { Format } from './formats/format.js';
import type { Health } from './health.js';
import type { Json } from './json.js';
import { Meter } from './meter.js';
import { readPieces, type Piece } from './pieces.js';
import { Rejection } from './rejection.js';
import { Silence } from './silence.js';
import type { Outgoing, UpstreamClient } from './upstream-client.js';

interface RelayOptions {
  format: Format;
  client: UpstreamClient;
  outgoing: Outgoing;
  response: ServerResponse;
  /** Whether the agent asked for server-sent events. */
  isStream: boolean;
  stallMs: number;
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
const NO_ANSWER: Fault = { cause: 'outage', detail: "what it sent is not a model's answer" };
const STALLED: Fault = {
  cause: 'outage',
  detail: 'the answer stalled (a slow model needs a longer PAWL_STALL_TIMEOUT)',
};
const HUNG_UP: Fault = { cause: 'outage', detail: 'it was silent until the agent hung up' };

const KEEP_ALIVE_MS = 60_000;
/** A model whose tool call does not parse may do better on another sample. */
const MOST_SAMPLES = 3;

/** Carries one model call to its provider and the answer back, and sits out the provider's faults. */
export class Relay {
  private readonly abandoned = new AbortController();
  private readonly meter: Meter;
  private readonly toAgent: AgentResponse;
  private reportedFault: Fault | null = null;
  private badSamples = 0;
  private state: 'unanswered' | 'answered' | 'settled' = 'unanswered';

  constructor(private readonly options: RelayOptions) {
    this.meter = new Meter(options.format);
    this.toAgent = new AgentResponse(options.response);
  }

  async run(): Promise<void> {
    const { response, closing, health, client, isStream, stallMs } = this.options;
    const { signal } = this.abandoned;
    const abandon = (): void => this.abandoned.abort();
    closing.addEventListener('abort', abandon);
    // Once the model has finished, its usage is worth waiting for even if the agent is gone.
    response.once('close', () => this.meter.finished || abandon());
    if (isStream) this.toAgent.keepStreamAlive(client.provider, Math.min(KEEP_ALIVE_MS, stallMs / 3));
    let setback: Setback | null = null;
    try {
      for (let failures = 1; !signal.aborted; failures++) {
        setback = await this.attempt();
        if (!setback) return;
        if (setback.fault.cause === 'outage') health.hold(this, client.explain(setback.fault));
        await sleep(retryDelay(failures, setback.headers, setback.fault.retryMs), undefined, { signal });
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      closing.removeEventListener('abort', abandon);
      if (this.toAgent.begun) this.settle(this.reportedFault);
      else if (setback) this.settle(setback.fault);
      else if (this.state !== 'settled') health.hungUp();
      health.release(this);
    }
  }

  private async attempt(): Promise<Setback | null> {
    const { client, outgoing, health, stallMs } = this.options;
    const silence = new Silence(health, stallMs);
    try {
      const answer = await client.send(outgoing, AbortSignal.any([this.abandoned.signal, silence.stalled]));
      return await (answer.statusCode < 300 ? this.passAnswer(answer, silence) : this.passError(answer));
    } catch (error) {
      const isAbandoned = this.abandoned.signal.aborted;
      if (isAbandoned && !silence.isLong) throw error;
      const stall = isAbandoned ? HUNG_UP : silence.stalled.aborted ? STALLED : null;
      if (stall && !this.meter.finished) health.stalled();
      return this.breakOff(stall, error);
    } finally {
      silence.end();
    }
  }

  private breakOff(stall: Fault | null, error: unknown): Setback | null {
    const { response } = this.options;
    const fault = stall ?? connectionFault(error);
    if (!this.toAgent.begun) return fault.cause === 'outage' ? { fault, headers: {} } : this.reject(fault);
    if (!this.meter.finished) this.reportedFault ??= stall;
    this.settle(this.streamFault);
    if (this.meter.finished) response.end();
    else response.destroy();
    return null;
  }

  private async passError({ statusCode, headers, body }: Dispatcher.ResponseData): Promise<Setback | null> {
    const { client, health } = this.options;
    const text = await body.text();
    const fault = statusFault(statusCode, headers, text, health.hasAnswered(client.provider));
    if (this.triesAgain(fault)) return { fault, headers };
    if (fault.cause === 'setup') return this.reject(fault);
    health.release(this);
    this.settle(fault);
    this.toAgent.fail(statusCode, client.cleanHeaders(headers), client.cleanError(text));
    return null;
  }

  private async passAnswer(answer: Dispatcher.ResponseData, silence: Silence): Promise<Setback | null> {
    const { client, health, response } = this.options;
    const { statusCode, headers, body } = answer;
    // Pieces wait here until one shows that a model is answering.
    const unsent: Piece[] = [];
    for await (const piece of readPieces(body)) {
      if (!isKeepAlive(piece)) silence.break();
      unsent.push(piece);
      if (!this.toAgent.begun) {
        const fault = faultIn(piece);
        if (fault && this.triesAgain(fault)) return { fault, headers };
        if (!fault && !isAnswer(piece)) {
          if (!isUnknownDocument(piece)) continue;
          this.reportedFault = NO_ANSWER;
        }
        health.release(this);
        this.toAgent.begin(statusCode, client.cleanHeaders(headers));
      }
      for (const next of unsent.splice(0)) this.pass(next);
      // An agent that has its whole answer is at work, however long the usage takes.
      if (this.meter.finished) silence.stopWaiting();
    }
    if (!this.toAgent.begun) {
      const detail = `${NO_ANSWER.detail}. ${unsent.map(({ text }) => text).join('')}`;
      return { fault: { ...NO_ANSWER, detail }, headers };
    }
    this.settle(this.streamFault);
    response.end();
    return null;
  }

  private pass(piece: Piece): void {
    const { client, isUnasked } = this.options;
    const fault = faultIn(piece);
    if (!fault && piece.events.length > 0 && !isKeepAlive(piece)) this.begin();
    this.meter.read(piece);
    this.reportedFault ??= fault;
    // A client may hang up at an error, though the usage can still follow it.
    if (this.meter.ended) this.settle(this.streamFault);
    else if (fault) this.judge(fault);
    if (!piece.last && isUnasked && piece.events.some(isUnasked)) return;
    this.toAgent.write(fault ? client.cleanError(piece.text) : client.cleanAnswer(piece.text));
  }

  private triesAgain({ cause }: Fault): boolean {
    return cause === 'outage' || (cause === 'output' && ++this.badSamples < MOST_SAMPLES);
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
    const { status, headers, body } = new Rejection(502, this.options.client.explain(fault));
    this.toAgent.fail(status, headers, body);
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
    if (!fault) return health.ended(this, null);
    health.ended(this, fault.cause, client.explain(fault));
    if (needsUser(fault)) health.refuse(client.provider, client.explain(fault));
  }

  private report(): void {
    const isDue = this.state === 'answered';
    this.state = 'settled';
    if (isDue) this.options.report(this.meter);
  }
}

function faultIn({ events }: Piece): Fault | null {
  return events.map(eventFault).find(Boolean) ?? null;
}
