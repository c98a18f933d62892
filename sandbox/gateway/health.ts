import { afterAwake, awakeMs } from '../awake.js';
import type { Cause } from './faults.js';
import { PROVIDERS, type GatewayOptions, type Provider } from './types.js';
import { missingKey } from './upstreams.js';

/** How long an answer shows that the agent is not waiting for the calls that were held at the time. */
const AT_WORK_MS = 30_000;

/** How the providers have treated one agent's calls, and what of that the trial should hear. */
export class Health {
  /** The failing calls for which the agent is taken to wait, each with its reason. */
  private readonly held = new Map<object, string>();
  /** Failing calls that the agent does without, such as a request for a title, since its other calls are answered. */
  private readonly sideCalls = new Map<object, string>();
  private readonly answering = new Set<Provider>();
  private readonly waiting = new Set<object>();
  /** An outage lasts until a call ends in another way. */
  private outageSince: number | null = null;
  private lastCallStarved = false;
  private cancelHoldTimer: (() => void) | undefined;
  private cancelSideTimer: (() => void) | undefined;
  private anyCallEnded = false;
  private refused = false;

  constructor(private readonly options: GatewayOptions) {}

  /** A held call counts already, since an agent's exit can be seen before its connection closes. */
  get starved(): boolean {
    return this.held.size > 0 || this.lastCallStarved;
  }

  hasAnswered(provider: Provider): boolean {
    return this.answering.has(provider);
  }

  answered(provider: Provider): void {
    this.answering.add(provider);
  }

  progressed(attempt: object, isWaiting: boolean): void {
    if (isWaiting) this.waiting.add(attempt);
    else this.waiting.delete(attempt);
    this.options.onProgress?.(this.waiting.size > 0);
  }

  stalled(): void {
    this.options.onStall?.();
  }

  hold(call: object, reason: string): void {
    if (this.sideCalls.has(call)) return void this.sideCalls.set(call, reason);
    const isFirst = this.held.size === 0;
    this.held.set(call, reason);
    if (isFirst) this.options.onHold(reason);
    const leftMs = this.noteOutage(reason);
    this.cancelHoldTimer?.();
    if (leftMs > 0 && leftMs < Infinity)
      this.cancelHoldTimer = afterAwake(leftMs, () => this.options.onOverdue?.(reason));
  }

  release(call: object): void {
    this.sideCalls.delete(call);
    if (!this.held.delete(call) || this.held.size > 0) return;
    this.cancelHoldTimer?.();
    this.options.onHold(null);
  }

  /** `cause` is `null` for a call that was answered. */
  ended(call: object, cause: Cause | null, message = ''): void {
    if (cause && this.sideCalls.has(call)) return;
    this.anyCallEnded = true;
    this.lastCallStarved = cause === 'outage';
    this.options.onEnd?.(cause && { message, notFound: cause === 'model' });
    if (!cause) this.setHeldCallsAside();
    if (cause === 'outage') this.noteOutage(message);
    else if (this.held.size === 0) this.outageSince = null;
  }

  /** A call that the gateway itself turned away. */
  rejected(message: string): void {
    this.options.onEnd?.({ message, notFound: false });
  }

  /** An agent may cancel a call, so this tells the user something only if no call has ended in another way. */
  hungUp(): void {
    if (!this.anyCallEnded) this.rejected('the agent hung up before the provider answered.');
  }

  private setHeldCallsAside(): void {
    for (const [call, reason] of this.held) {
      this.release(call);
      this.sideCalls.set(call, reason);
    }
    this.restartSideTimer();
  }

  private restartSideTimer(): void {
    this.cancelSideTimer?.();
    if (this.sideCalls.size > 0) this.cancelSideTimer = afterAwake(AT_WORK_MS, () => this.holdSideCalls());
  }

  /** The agent has gone quiet, so it may need these calls after all. */
  private holdSideCalls(): void {
    if (this.waiting.size > 0) return this.restartSideTimer();
    for (const [call, reason] of this.sideCalls) {
      this.sideCalls.delete(call);
      this.hold(call, reason);
    }
  }

  /** Returns how much longer the outage may last. */
  private noteOutage(reason: string): number {
    this.outageSince ??= awakeMs();
    const leftMs = this.outageSince + (this.options.maxWaitMs ?? Infinity) - awakeMs();
    if (leftMs <= 0) this.options.onOverdue?.(reason);
    return leftMs;
  }

  /** An agent that one provider serves cannot end its trial by trying another. */
  refuse(provider: Provider, message: string): void {
    if (this.refused || (this.answering.size > 0 && !this.answering.has(provider))) return;
    this.refused = true;
    this.options.onRefusal(message);
  }

  /** An agent may try a provider that has no key before it settles on one that has. */
  unusable(provider: Provider, message: string): void {
    this.rejected(message);
    const isSetUp = (candidate: Provider): boolean => !missingKey(candidate, this.options.hostEnv);
    if (isSetUp(provider) || !PROVIDERS.some(isSetUp)) this.refuse(provider, message);
  }
}
