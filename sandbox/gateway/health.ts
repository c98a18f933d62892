import { afterAwake, awakeMs } from '../awake.js';
import type { Cause } from './faults.js';
import { PROVIDERS, type GatewayOptions, type Provider } from './types.js';
import { missingKey } from './upstreams.js';

/** How the providers have treated one agent's calls, and what of that the trial should hear. */
export class Health {
  private readonly held = new Set<object>();
  private readonly answering = new Set<Provider>();
  private readonly waiting = new Set<object>();
  /** An outage lasts until a call ends in another way. */
  private outageSince: number | null = null;
  private lastCallStarved = false;
  private cancelHoldTimer: (() => void) | undefined;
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
    const isFirst = this.held.size === 0;
    this.held.add(call);
    if (isFirst) this.options.onHold(reason);
    const leftMs = this.noteOutage(reason);
    this.cancelHoldTimer?.();
    if (leftMs > 0 && leftMs < Infinity)
      this.cancelHoldTimer = afterAwake(leftMs, () => this.options.onOverdue?.(reason));
  }

  release(call: object): void {
    if (!this.held.delete(call) || this.held.size > 0) return;
    this.cancelHoldTimer?.();
    this.options.onHold(null);
  }

  /** `cause` is `null` for a call that was answered. */
  ended(cause: Cause | null, message = ''): void {
    this.lastCallStarved = cause === 'outage';
    this.options.onEnd?.(cause && { message, notFound: cause === 'model' });
    if (cause === 'outage') this.noteOutage(message);
    else if (this.held.size === 0) this.outageSince = null;
  }

  /** A call that the gateway itself turned away. */
  rejected(message: string): void {
    this.options.onEnd?.({ message, notFound: false });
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
