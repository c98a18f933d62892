import type { Tokens } from './formats/format.js';
import type { GatewayOptions, Price } from './types.js';

type Prices = GatewayOptions['prices'];

/** The cost in US dollars of a call that asked for one model and was answered by another, or by the same. */
type CostOf = (tokens: Tokens, requested: string, reported: string) => number | null;

export async function loadPrices(prices: Prices): Promise<CostOf> {
  // The list is large, and most commands never need it. Without `updatePrices` it uses its bundled data alone.
  const { calcPrice } = await import('@pydantic/genai-prices');

  const listed = (model: string, tokens: Tokens): number | undefined => {
    const usage = {
      input_tokens: tokens.inputTokens,
      output_tokens: tokens.outputTokens,
      cache_read_tokens: tokens.cachedTokens,
      cache_write_tokens: tokens.cacheWriteTokens,
      cache_write_1h_tokens: tokens.hourCacheWriteTokens ?? 0,
    };
    const routed = model.includes('/') ? calcPrice(usage, model, { providerId: 'openrouter' }) : null;
    return (routed ?? calcPrice(usage, withoutVendor(model)))?.total_price;
  };

  return (tokens, requested, reported) => {
    const price = ownPrice(prices, [requested, reported]);
    return price ? costAt(price, tokens) : (listed(reported, tokens) ?? listed(requested, tokens) ?? null);
  };
}

export async function hasPrice(model: string, prices: Prices): Promise<boolean> {
  const costOf = await loadPrices(prices);
  const tokens = { inputTokens: 1, outputTokens: 1, cachedTokens: 0, cacheWriteTokens: 0 };
  return costOf(tokens, model, model) !== null;
}

/** An exact name wins. Failing that, letter case does not matter, and either side may have a vendor that the other lacks. */
function ownPrice(prices: Prices, models: string[]): Price | undefined {
  const isExact = (name: string, model: string): boolean => name === model;
  const isAlike = (name: string, model: string): boolean => {
    const [a, b] = [name.toLowerCase(), model.toLowerCase()];
    return a === b || withoutVendor(a) === b || a === withoutVendor(b);
  };
  const entries = Object.entries(prices);
  return [isExact, isAlike]
    .flatMap((matches) => models.flatMap((model) => entries.filter(([name]) => matches(name, model))))
    .at(0)?.[1];
}

/** Some agents take `vendor/model`, and send the model alone. */
function withoutVendor(model: string): string {
  return model.slice(model.indexOf('/') + 1);
}

function costAt({ input, output, cached = input, cacheWrite = input }: Price, tokens: Tokens): number {
  const { inputTokens, outputTokens, cachedTokens, cacheWriteTokens } = tokens;
  const uncached = inputTokens - cachedTokens - cacheWriteTokens;
  return (uncached * input + cachedTokens * cached + cacheWriteTokens * cacheWrite + outputTokens * output) / 1e6;
}
