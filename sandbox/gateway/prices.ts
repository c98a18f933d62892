import type { Tokens } from './formats/format.js';
import type { GatewayOptions, Price } from './types.js';

type Prices = GatewayOptions['prices'];

/** The cost in US dollars of a call that asked for one model and was answered by another, or by the same. */
export type CostOf = (tokens: Tokens, requested: string, reported: string) => number | null;

/** A local server gets no list price, since its model may only share the name of a hosted one. */
export async function loadPrices(prices: Prices, isLocal = false): Promise<CostOf> {
  // The list is large, and most commands never need it. Without `updatePrices` it uses its bundled data alone.
  const { calcPrice } = await import('@pydantic/genai-prices');

  const listed = (model: string, tokens: Tokens): ReturnType<typeof calcPrice> => {
    if (isLocal) return null;
    const usage = {
      input_tokens: tokens.inputTokens,
      output_tokens: tokens.outputTokens,
      cache_read_tokens: tokens.cachedTokens,
      cache_write_tokens: tokens.cacheWriteTokens,
      cache_write_1h_tokens: tokens.hourCacheWriteTokens ?? 0,
    };
    const routed = model.includes('/') ? calcPrice(usage, model, { providerId: 'openrouter' }) : null;
    return routed ?? calcPrice(usage, withoutVendor(model));
  };

  return (tokens, requested, reported) => {
    const [asked, answered] = [listed(requested, tokens), listed(reported, tokens)];
    // A name that the list lacks may be an alias of the model that answered, such as that of a deployment.
    const isSwapped = asked && (answered ? answered.model.id !== asked.model.id : !reported.includes(asked.model.id));
    const price = ownPrice(prices, isSwapped && answered ? [reported] : [reported, requested]);
    if (price) return costAt(price, tokens);
    return (isSwapped ? answered : (answered ?? asked))?.total_price ?? null;
  };
}

export async function hasPrice(model: string, prices: Prices, isLocal = false): Promise<boolean> {
  const costOf = await loadPrices(prices, isLocal);
  const tokens = { inputTokens: 1, outputTokens: 1, cachedTokens: 0, cacheWriteTokens: 0 };
  return costOf(tokens, model, model) !== null;
}

/** Says why a cost limit is refused, and what to write so that it is not. */
export function explainUnknownPrice(...models: string[]): string {
  return [
    `the price of ${models.join(' and ')} is unknown, so a cost limit cannot be kept. ` +
      'Pawl has no list price for the newest models, nor for any model on a local server. ' +
      'Start a run with --prices FILE, and put these lines in the file, with US dollars for a million tokens:',
    ...models.flatMap((model) => [
      `${JSON.stringify(model)}:`,
      ...['input', 'output'].map((field) => `  ${field}: PRICE`),
      ...['cached', 'cacheWrite'].map((field) => `  ${field}: PRICE # optional`),
    ]),
  ].join('\n');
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
