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
  // A server that never reports usage did not work for nothing.
  const unreported = calls.length > 0 && total.inputTokens === 0 && total.outputTokens === 0;
  return unreported ? { ...total, inputTokens: null, outputTokens: null, cachedTokens: null } : total;
}

/** A call that several models worked on is a step of each. */
export function usageByModel(calls: readonly Call[]): Record<string, Usage> {
  const byModel = new Map<string, Call[]>();
  const steps = new Map<string, Set<Call>>();
  for (const call of calls) {
    for (const part of call.parts ?? [call]) {
      if (!byModel.has(part.model)) byModel.set(part.model, []);
      byModel.get(part.model)!.push({ ...call, ...part });
      steps.set(part.model, (steps.get(part.model) ?? new Set<Call>()).add(call));
    }
  }
  return Object.fromEntries(
    [...byModel].map(([model, parts]) => [model, { ...usageOf(parts), steps: steps.get(model)!.size }]),
  );
}

/** The cost to show a reader. An agent that never used the gateway may have paid a provider some other way. */
export function knownCost({ steps, cost }: Usage): number | null {
  return steps === 0 ? null : cost;
}

/** A total is unknown if any part of it is. */
export function totalUsage(parts: readonly Usage[]): Usage {
  const sum = (field: keyof Usage): number | null =>
    parts.some((part) => part[field] === null) ? null : parts.reduce((total, part) => total + part[field]!, 0);
  return {
    steps: sum('steps'),
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    cachedTokens: sum('cachedTokens'),
    cost: sum('cost'),
  };
}
