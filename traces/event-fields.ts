import { z } from 'zod';

export const count = z.int().nonnegative();
export const names = z.array(z.string());
/** Of a blob, a tree or a tree's content. */
export const hash = z.string().regex(/^[0-9a-f]{64}$/);

const model = z.string();

const tokensAndCost = {
  inputTokens: count,
  outputTokens: count,
  cachedTokens: count,
  cacheWriteTokens: count,
  cost: z.number().nonnegative().nullable(),
};

export const modelCall = z.object({
  provider: z.string(),
  model,
  id: z.string().nullable(),
  ...tokensAndCost,
  compaction: z.boolean(),
  /** Present when several models worked on the call. The parts add up to the call. */
  parts: z.array(z.object({ model, ...tokensAndCost })).optional(),
});
