import { count, object, objects, overwrite, remove, string, type Json } from '../json.js';
import { keepTools, REMOVED_URL, type Format } from './format.js';
import { removeSearchOptions } from './search-options.js';

/** Anthropic Messages. */
export const anthropic: Format = {
  provider: 'anthropic',

  removeWebAccess(request) {
    remove(request, 'mcp_servers');
    removeSearchOptions(request);
    keepTools(request, ({ type }) => !/web_|mcp/.test(string(type)));
    removeUrlSources(request.system);
    removeUrlSources(request.messages);
  },

  read(event) {
    const { id, model, usage } = event.type === 'message_start' ? object(event.message) : event;
    const last = event.type === 'message_stop';
    return { id, model, usage, finished: last, last };
  },

  tokens(usage) {
    // The totals leave out a compaction by the provider. Where there are iterations, they hold everything.
    const iterations = objects(usage.iterations);
    const parts = iterations.length > 0 ? iterations : [usage];
    const sum = (field: (part: Json) => unknown): number =>
      parts.reduce((total, part) => total + count(field(part)), 0);
    const cachedTokens = sum((part) => part.cache_read_input_tokens);
    const cacheWriteTokens = sum((part) => part.cache_creation_input_tokens);
    return {
      inputTokens: sum((part) => part.input_tokens) + cachedTokens + cacheWriteTokens,
      outputTokens: sum((part) => part.output_tokens),
      cachedTokens,
      cacheWriteTokens,
      hourCacheWriteTokens: sum((part) => object(part.cache_creation).ephemeral_1h_input_tokens),
    };
  },
};

function removeUrlSources(blocks: unknown): void {
  for (const block of objects(blocks)) {
    const source = object(block.source);
    if (source.type === 'url') overwrite(block, { type: 'text', text: REMOVED_URL });
    removeUrlSources(block.content);
    removeUrlSources(source.content);
  }
}
