import { createHash } from 'node:crypto';
import type { LanguageModelV3CallOptions, LanguageModelV3Prompt } from '@ai-sdk/provider';

export const CACHE_CONTROL = { type: 'ephemeral' };

/** Anthropic charges more for writing to its cache. A call with tools begins a conversation, which earns that back. */
export function isWorthCaching({ tools }: LanguageModelV3CallOptions): boolean {
  return tools !== undefined;
}

/**
 * Marks where Anthropic should cache: after the system prompt, which conversations share, and at the end. It looks only
 * 20 blocks back from a mark, so the end of the previous call is marked too.
 */
export function withCacheMarks(prompt: LanguageModelV3Prompt): LanguageModelV3Prompt {
  const previousEnd = prompt.findLastIndex(({ role }) => role === 'assistant') - 1;
  return prompt.map((message, index) =>
    message.role === 'system' || index === previousEnd || index === prompt.length - 1
      ? { ...message, providerOptions: { ...message.providerOptions, anthropic: { cacheControl: CACHE_CONTROL } } }
      : message,
  );
}

/** OpenAI sends the calls that share a key to the same cache. A conversation's opening never changes. */
export function cacheKey(prompt: LanguageModelV3Prompt): string {
  const opening = prompt.slice(0, prompt.findIndex(({ role }) => role === 'user') + 1);
  return createHash('sha256').update(JSON.stringify(opening)).digest('hex').slice(0, 32);
}
