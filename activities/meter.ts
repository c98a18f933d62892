import { spend, totalSpent, type Spending } from '../dags/spending.js';
import { isSpent } from '../dags/stop-rules.js';
import { Gateway } from '../sandbox/gateway/gateway.js';
import type { ModelCall } from '../sandbox/gateway/types.js';
import type { EventBody } from '../traces/events.js';
import { haltingFailure, unknownPrice } from './failures.js';
import type { Site } from './site.js';

interface MeterListener {
  post: (event: EventBody) => void;
  /** The agent's clock stands still while the provider keeps it waiting. */
  hold: (held: boolean) => void;
  /** Ends the agent. With a failure the round stays open; without one it is over, and scored. */
  cutOff: (failure?: Error) => void;
}

/** Holds a round's model calls to the trial's and the run's budgets. */
export class Meter {
  readonly spent: Spending;

  constructor(
    private readonly site: Site,
    private readonly listener: MeterListener,
  ) {
    this.spent = { ...site.record.standing.spent };
  }

  openGateway(): Gateway {
    const { settings, deps } = this.site;
    const { post, hold, cutOff } = this.listener;
    return new Gateway({
      hostEnv: deps.hostEnv,
      prices: settings.prices,
      allowHosts: settings.allowHosts,
      openNetwork: settings.network === 'open',
      admit: () => this.site.fence().then(() => this.admit()),
      onCall: (call) => this.count(call),
      onHold(reason) {
        hold(reason !== null);
        post({ type: 'provider-wait', reason });
      },
      onRefusal: (message) => cutOff(haltingFailure('key-refused', message)),
    });
  }

  /** The call that crosses a limit is answered, so the agent can act on what was paid for. The next one is not sent. */
  private admit(): boolean {
    const { within, settings } = this.site;
    const { purse } = this.site.deps;
    const spent = within ? totalSpent(this.spent, within.spent()) : this.spent;
    if (isSpent(spent, settings.budget)) this.listener.cutOff();
    else if (purse.spent < (purse.limit ?? Infinity)) return true;
    else this.listener.cutOff(haltingFailure('run-cost', `the run has spent its $${purse.limit}`));
    return false;
  }

  private count(call: ModelCall): void {
    const { settings, deps } = this.site;
    spend(this.spent, call);
    deps.purse.spent += call.cost ?? 0;
    this.listener.post({
      type: 'model-call',
      ...call,
      model: call.model.slice(0, 200),
      id: call.id?.slice(0, 200) ?? null,
    });
    if (call.cost !== null || (settings.budget.cost === undefined && deps.purse.limit === null)) return;
    if (call.inputTokens + call.outputTokens > 0) this.listener.cutOff(unknownPrice(call.model));
  }
}
