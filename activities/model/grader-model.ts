import { providerOf } from '../../agents/model-api.js';
import { ModelCallFailed, type ModelClient } from '../../agents/model/client.js';
import { isLocalServer } from '../../sandbox/gateway/local-server.js';
import { hasPrice } from '../../sandbox/gateway/prices.js';
import type { ModelCall } from '../../sandbox/gateway/types.js';
import type { EventOf } from '../../traces/events.js';
import { haltingFailure, permanentFailure, unknownPrice } from '../trial/failures.js';
import { withModel } from './model-calls.js';
import type { TrialContext } from '../trial/context.js';

/** Lends `work` a model for Pawl's own calls, within the run's budget. `spent` is one event, or none if no call was made. */
export async function withGraderModel<Result>(
  context: TrialContext,
  model: string,
  work: (client: ModelClient) => Promise<Result>,
): Promise<{ result: Result; spent: EventOf<'grader-calls'>[] }> {
  const { hostEnv, runCost, onProgress } = context.deps;
  const { prices, maxWaitMs } = context.settings;
  const isLocal = isLocalServer(providerOf(model), hostEnv);
  if (runCost.limit !== null && !(await hasPrice(model, prices, isLocal))) throw unknownPrice(model);

  let unpriced: Error | undefined;
  const onCall = (call: ModelCall): void => {
    runCost.spent += call.cost ?? 0;
    if (runCost.limit !== null && call.cost === null && call.inputTokens + call.outputTokens > 0)
      unpriced = unknownPrice(call.model);
    context.graderCalls.push({ ...call, model: call.model.slice(0, 200), id: call.id?.slice(0, 200) ?? null });
  };
  const canPay = (): boolean => runCost.spent < (runCost.limit ?? Infinity);
  const admit = (): Promise<boolean> => context.fence().then(() => !unpriced && canPay());
  const onHold = (reason: string | null): void => {
    if (reason !== null) onProgress(`${context.task.id}: waiting for ${model}: ${reason}`);
  };
  try {
    const result = await withModel({ model, hostEnv, prices, onCall, admit, onHold, maxWaitMs }, work);
    if (unpriced) throw unpriced;
    return { result, spent: context.takeGraderCalls() };
  } catch (error) {
    if (!(error instanceof ModelCallFailed)) throw error;
    if (unpriced) throw unpriced;
    if (!canPay()) throw haltingFailure('run-cost', `the run has spent its $${runCost.limit}`);
    await context.fence();
    throw permanentFailure(`${model} could not answer: ${error.message}`);
  }
}
