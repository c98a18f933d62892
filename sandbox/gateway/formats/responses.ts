import { count, isObject, object, objects, overwrite, remove, string, type Json } from '../json.js';
import { Rejection } from '../rejection.js';
import { isRemote, keepTools, REMOVED_URL, type Format } from './format.js';
import { removeSearchOptions } from './search-options.js';

const CLIENT_TOOL = /^(function|custom|namespace|tool_search|apply_patch|local_shell|computer\w*)$/;
const LAST_EVENT = /^response\.(completed|incomplete|failed)$/;

/** OpenAI Responses. */
export const responses: Format = {
  provider: 'openai',

  ensureUsage(request) {
    if (request.background) throw new Rejection(400, 'a background response cannot be metered.');
    return undefined;
  },

  removeWebAccess(request) {
    // A stored prompt brings tools of its own.
    remove(request, 'prompt');
    removeSearchOptions(request);
    keepTools(request, runsInClient);
    removeFromItems(request.input);
  },

  read(event) {
    const { id, model, usage } = isObject(event.response) ? event.response : event;
    const last = LAST_EVENT.test(string(event.type));
    return { id, model, usage, finished: last, last };
  },

  tokens(usage) {
    const details = object(usage.input_tokens_details);
    return {
      inputTokens: count(usage.input_tokens),
      outputTokens: count(usage.output_tokens),
      cachedTokens: count(details.cached_tokens),
      cacheWriteTokens: count(details.cache_write_tokens),
    };
  },
};

/** Any tool that the provider runs may have a network, its containers included. */
function runsInClient({ type, environment }: Json): boolean {
  if (type === 'shell') return !environment || object(environment).type === 'local';
  return CLIENT_TOOL.test(string(type));
}

function removeFromItems(items: unknown): void {
  for (const item of objects(items)) {
    if (isRemote(item.image_url) || isRemote(object(item.image_url).url) || isRemote(item.file_url)) {
      if (item.type === 'computer_screenshot') remove(item, 'image_url');
      else overwrite(item, { type: 'input_text', text: REMOVED_URL });
    }
    if (item.tools && item.type !== 'mcp_list_tools') item.tools = objects(item.tools).filter(runsInClient);
    removeFromItems(item.content);
    removeFromItems(item.output);
  }
}
