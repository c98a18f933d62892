import type { Tokens } from './formats/format.js';
import { totalTokens, type Meter } from './meter.js';
import type { CostOf } from './prices.js';

interface ModelUsage extends Omit<Tokens, 'hourCacheWriteTokens'> {
  model: string;
  cost: number | null;
}

interface CallUsage extends ModelUsage {
  parts?: ModelUsage[];
}

/** The model that answered a call, what the call used and what it cost. `clean` takes secrets out of a model's name. */
export function callUsage(meter: Meter, requested: string, costOf: CostOf, clean: (name: string) => string): CallUsage {
  const named = clean(meter.model) || requested;
  const parts = meter.parts.map(({ model: own, answers, tokens }) => {
    const model = clean(own) || named;
    // Each part is priced alone, since a rate can depend on the size of the context.
    const cost = meter.hasUsage ? costOf(tokens, model === named ? requested : model, model) : null;
    return { ...tokens, model, answers, cost };
  });
  const byModel = [...new Set(parts.map(({ model }) => model))].map((model) =>
    total(
      model,
      parts.filter((part) => part.model === model),
    ),
  );
  const call = total(parts.findLast(({ answers }) => answers)?.model ?? named, byModel);
  const { reportedCost } = meter;
  const usage = { ...call, cost: reportedCost ?? call.cost };
  if (byModel.every(({ model }) => model === call.model)) return usage;
  return { ...usage, parts: reportedCost === null ? byModel : shareCost(reportedCost, byModel) };
}

function total(model: string, parts: readonly ModelUsage[]): ModelUsage {
  const { hourCacheWriteTokens, ...tokens } = totalTokens(parts);
  const isPriced = parts.every(({ cost }) => cost !== null);
  return { model, ...tokens, cost: isPriced ? parts.reduce((sum, { cost }) => sum + (cost ?? 0), 0) : null };
}

/** A provider reports one cost for a call. The parts share it by their prices, or by their tokens where one has none. */
function shareCost(cost: number, parts: readonly ModelUsage[]): ModelUsage[] {
  const isPriced = parts.every((part) => part.cost);
  const weight = (part: ModelUsage): number => (isPriced && part.cost) || part.inputTokens + part.outputTokens || 1;
  const whole = parts.reduce((sum, part) => sum + weight(part), 0);
  return parts.map((part) => ({ ...part, cost: (cost * weight(part)) / whole }));
}
