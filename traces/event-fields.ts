import { z } from 'zod';

export const count = z.int().nonnegative();
export const names = z.array(z.string());
/** Of a blob, a tree or a tree's content. */
export const hash = z.string().regex(/^[0-9a-f]{64}$/);

const modelUsage = z.object({
  model: z.string(),
  inputTokens: count,
  outputTokens: count,
  cachedTokens: count,
  cacheWriteTokens: count,
  cost: z.number().nonnegative().nullable(),
});

export const modelCall = z.object({
  provider: z.string(),
  model: z.string(),
  id: z.string().nullable(),
  inputTokens: count,
  outputTokens: count,
  cachedTokens: count,
  cacheWriteTokens: count,
  cost: z.number().nonnegative().nullable(),
  compaction: z.boolean(),
  /** Present when several models worked on the call. The parts add up to the call. */
  parts: z.array(modelUsage).optional(),
});
