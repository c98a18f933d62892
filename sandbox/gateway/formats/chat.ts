import { count, object, objects, overwrite, type Json } from '../json.js';
import { isRemote, keepTools, REMOVED_URL, type Format } from './format.js';
import { removeSearchOptions } from './search-options.js';

/** OpenAI Chat Completions, which most other servers speak too. */
export const chat: Format = {
  provider: 'openai',

  ensureUsage(request) {
    const options = object(request.stream_options);
    if (!request.stream || options.include_usage === true) return undefined;
    request.stream_options = { ...options, include_usage: true };
    // A client that did not ask for usage may well read `choices[0]` of every chunk.
    return (event) => Boolean(event.usage) && objects(event.choices).length === 0;
  },

  removeWebAccess(request) {
    removeSearchOptions(request);
    keepTools(request, ({ type = 'function' }) => type === 'function' || type === 'custom');
    for (const part of objects(request.messages).flatMap(({ content }) => objects(content))) {
      if (hasRemoteSource(part)) overwrite(part, { type: 'text', text: REMOVED_URL });
    }
  },

  read({ id, model, usage, choices }) {
    return { id, model, usage, finished: objects(choices).some((choice) => choice.finish_reason) };
  },

  tokens(usage) {
    const details = object(usage.prompt_tokens_details);
    const inputTokens = count(usage.prompt_tokens);
    return {
      inputTokens,
      // Some servers count reasoning in the total alone.
      outputTokens: Math.max(count(usage.completion_tokens), count(usage.total_tokens) - inputTokens),
      cachedTokens: count(details.cached_tokens ?? usage.prompt_cache_hit_tokens),
      cacheWriteTokens: count(details.cache_write_tokens ?? usage.cache_creation_input_tokens),
    };
  },
};

function hasRemoteSource(part: Json): boolean {
  const media = [part.image_url, part.video_url, part.audio_url];
  const file = object(part.file);
  return (
    media.some((source) => isRemote(source) || isRemote(object(source).url)) ||
    [file.file_data, file.file_id].some((source) => typeof source === 'string' && /^\s*https?:/i.test(source))
  );
}
