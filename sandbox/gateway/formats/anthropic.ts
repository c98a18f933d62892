import { count, object, objects, overwrite, remove, string } from '../json.js';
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

  parts(usage) {
    return objects(usage.iterations).map((iteration) => ({
      model: string(iteration.model),
      answers: iteration.type === 'message' || iteration.type === 'fallback_message',
      usage: iteration,
    }));
  },

  tokens(usage) {
    const cachedTokens = count(usage.cache_read_input_tokens);
    const cacheWriteTokens = count(usage.cache_creation_input_tokens);
    return {
      inputTokens: count(usage.input_tokens) + cachedTokens + cacheWriteTokens,
      outputTokens: count(usage.output_tokens),
      cachedTokens,
      cacheWriteTokens,
      hourCacheWriteTokens: count(object(usage.cache_creation).ephemeral_1h_input_tokens),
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
