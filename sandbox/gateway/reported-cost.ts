import { object, type Json } from './json.js';

const XAI_TICKS_PER_DOLLAR = 1e10;

/** What a call's usage says that it cost, in US dollars. It knows OpenRouter, Perplexity, xAI and DeepInfra. */
export function reportedCost(usage: Json): number | null {
  const cost = amount(usage.cost) ?? amount(object(usage.cost).total_cost) ?? amount(usage.estimated_cost);
  if (cost !== null && usage.is_byok === true) {
    // With the user's own key, OpenRouter's cost is only its fee, and the provider bills the rest.
    const upstreamCost = amount(object(usage.cost_details).upstream_inference_cost);
    return upstreamCost === null ? null : cost + upstreamCost;
  }
  const ticks = amount(usage.cost_in_usd_ticks);
  return cost ?? (ticks === null ? null : ticks / XAI_TICKS_PER_DOLLAR);
}

function amount(value: unknown): number | null {
  return typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : null;
}
