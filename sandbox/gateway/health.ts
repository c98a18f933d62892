import type { Fault } from './faults.js';
import { PROVIDERS, type GatewayOptions, type Provider } from './types.js';
import { missingKey } from './upstreams.js';

/** How the providers have treated one agent's calls, and what of that the trial should hear. */
export class Health {
  private readonly held = new Set<object>();
  private readonly answering = new Set<Provider>();
  private lastCallStarved = false;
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

  hold(call: object, reason: string): void {
    const isFirst = this.held.size === 0;
    this.held.add(call);
    if (isFirst) this.options.onHold(reason);
  }

  release(call: object): void {
    if (this.held.delete(call) && this.held.size === 0) this.options.onHold(null);
  }

  ended(fault: Fault | null): void {
    this.lastCallStarved = fault?.cause === 'outage';
  }

  /** An agent that one provider serves cannot end its trial by trying another. */
  refuse(provider: Provider, message: string): void {
    if (this.refused || (this.answering.size > 0 && !this.answering.has(provider))) return;
    this.refused = true;
    this.options.onRefusal(message);
  }

  /** An agent may try a provider that has no key before it settles on one that has. */
  unusable(provider: Provider, message: string): void {
    const isSetUp = (candidate: Provider): boolean => !missingKey(candidate, this.options.hostEnv);
    if (isSetUp(provider) || !PROVIDERS.some(isSetUp)) this.refuse(provider, message);
  }
}
