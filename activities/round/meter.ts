import { spend, totalSpent, type Spending } from '../../dags/spending.js';
import { isSpent } from '../../dags/stop-rules.js';
import { Gateway } from '../../sandbox/gateway/gateway.js';
import type { CallFailure, GatewayOptions, ModelCall } from '../../sandbox/gateway/types.js';
import type { EventBody } from '../../traces/events.js';
import { haltingFailure, permanentFailure, unknownPrice, waitedTooLong } from '../trial/failures.js';
import { providerLimits } from '../model/provider-limits.js';
import type { TrialContext } from '../trial/context.js';

interface MeterListener extends Pick<GatewayOptions, 'onProgress' | 'onStall'> {
  post: (event: EventBody) => void;
  /** The agent's clock stands still while the provider keeps it waiting. */
  hold: (held: boolean) => void;
  /** Ends the agent. With a failure the round stays open; without one it is over, and scored. */
  cutOff: (failure?: Error) => void;
}

/** Holds a round's model calls to the trial's and the run's budgets. */
export class Meter {
  readonly spent: Spending;
  private wasAnswered = false;
  private lastFailure: CallFailure | null = null;

  constructor(
    private readonly context: TrialContext,
    private readonly listener: MeterListener,
  ) {
    this.spent = { ...context.record.standing.spent };
  }

  openGateway(furtherHosts: string[] = []): Gateway {
    const { settings, deps } = this.context;
    const { post, hold, cutOff, onProgress, onStall } = this.listener;
    return new Gateway({
      hostEnv: deps.hostEnv,
      prices: settings.prices,
      allowHosts: [...settings.allowHosts, ...furtherHosts],
      openNetwork: settings.network === 'open',
      admit: () => this.context.fence().then(() => this.admit()),
      onCall: (call) => this.count(call),
      onHold(reason) {
        hold(reason !== null);
        post({ type: 'provider-wait', reason });
      },
      onRefusal: (message) => cutOff(haltingFailure('key-refused', message)),
      ...providerLimits(deps.hostEnv, settings.maxWaitMs),
      onOverdue: (reason) => cutOff(waitedTooLong(reason)),
      onProgress,
      onStall,
      onEnd: (failure) => {
        this.wasAnswered ||= failure === null;
        this.lastFailure = failure ?? this.lastFailure;
      },
    });
  }

  /** Why the round cannot be scored, if it called a model and none ever worked on the task, or the model is gone. */
  unanswered(round: number): Error | undefined {
    const { lastFailure } = this;
    if (this.wasAnswered || !lastFailure || (this.wasAnsweredBefore(round) && !lastFailure.notFound)) return undefined;
    return permanentFailure(`every model call of round ${round} failed. The last: ${lastFailure.message}`);
  }

  /** A stream that fails at its start is on record too, with one token of output at most. */
  private wasAnsweredBefore(round: number): boolean {
    const { record, within } = this.context;
    if (within && (within.context.record.calls.length > 0 || within.spent().tokens > 0)) return true;
    return record.calls.some((call) => call.round < round || call.outputTokens > 1);
  }

  /** The call that crosses a limit is answered, so the agent can act on what was paid for. The next one is not sent. */
  private admit(): boolean {
    const { within, settings } = this.context;
    const { runCost } = this.context.deps;
    const spent = within ? totalSpent(this.spent, within.spent()) : this.spent;
    if (isSpent(spent, settings.budget)) this.listener.cutOff();
    else if (runCost.spent < (runCost.limit ?? Infinity)) return true;
    else this.listener.cutOff(haltingFailure('run-cost', `the run has spent its $${runCost.limit}`));
    return false;
  }

  private count(call: ModelCall): void {
    const { settings, deps } = this.context;
    spend(this.spent, call);
    deps.runCost.spent += call.cost ?? 0;
    this.listener.post({
      type: 'model-call',
      ...call,
      model: call.model.slice(0, 200),
      id: call.id?.slice(0, 200) ?? null,
      ...(call.parts && { parts: call.parts.map((part) => ({ ...part, model: part.model.slice(0, 200) })) }),
    });
    if (call.cost !== null || (settings.budget.cost === undefined && deps.runCost.limit === null)) return;
    const unpriced = (call.parts ?? [call]).filter(({ cost }) => cost === null).map(({ model }) => model);
    if (call.inputTokens + call.outputTokens > 0) this.listener.cutOff(unknownPrice(...unpriced));
  }
}
