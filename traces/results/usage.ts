import { groupBy, sumBy } from '../../dags/collections.js';
import type { EventOf } from '../events.js';

/** As the gateway metered it. Of an imported trial only the tokens can be known. */
export interface Usage {
  /** Model calls. */
  steps: number | null;
  /** The cached tokens are part of it. */
  inputTokens: number | null;
  outputTokens: number | null;
  cachedTokens: number | null;
  /** In US dollars; `null` if a price is unknown. */
  cost: number | null;
}

type Call = Omit<EventOf<'model-call'>, 'type'>;

export function usageOf(calls: readonly Call[]): Usage {
  // A call that was cut off before it reported any tokens does not make the cost of the others unknown.
  const anyPriced = calls.some(({ cost }) => cost !== null);
  const total = totalUsage(
    calls.map((call) => {
      const reportedNothing = call.inputTokens + call.outputTokens === 0;
      return { ...call, steps: 1, cost: call.cost ?? (anyPriced && reportedNothing ? 0 : null) };
    }),
  );
  // If a server never reports usage, its tokens are unknown and not 0.
  const unreported = calls.length > 0 && total.inputTokens === 0 && total.outputTokens === 0;
  return unreported ? { ...total, inputTokens: null, outputTokens: null, cachedTokens: null } : total;
}

/** A call that several models worked on is a step of each. */
export function usageByModel(calls: readonly Call[]): Record<string, Usage> {
  const parts = calls.flatMap((call) => (call.parts ?? [call]).map((part) => ({ ...call, ...part, call })));
  return Object.fromEntries(
    [...groupBy(parts, ({ model }) => model)].map(([model, own]) => [
      model,
      { ...usageOf(own), steps: new Set(own.map(({ call }) => call)).size },
    ]),
  );
}

/** The cost to show a reader. An agent that never used the gateway may have paid a provider some other way. */
export function knownCost({ steps, cost }: Usage): number | null {
  return steps === 0 ? null : cost;
}

/** A total is unknown if any part of it is. */
export function totalUsage(parts: readonly Usage[]): Usage {
  const sum = (field: keyof Usage): number | null =>
    parts.some((part) => part[field] === null) ? null : sumBy(parts, (part) => part[field] ?? 0);
  return {
    steps: sum('steps'),
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    cachedTokens: sum('cachedTokens'),
    cost: sum('cost'),
  };
}

export function tokensOf({ inputTokens, outputTokens }: Usage): number | null {
  return inputTokens === null || outputTokens === null ? null : inputTokens + outputTokens;
}
