import { remove, string, type Json } from '../json.js';
import { Rejection } from '../rejection.js';

/** Those of OpenAI, OpenRouter, xAI and DashScope. `models` and `preset` could name a search model. */
const SEARCH_OPTIONS = [
  'web_search_options',
  'plugins',
  'models',
  'preset',
  'search_parameters',
  'enable_search',
  'search_options',
];
const SEARCH_SUFFIX = /:online|-search-(preview|api)(-[\d-]+)?$/g;
const ALWAYS_SEARCHES = /deep-research|(^|\/)(sonar|compound)\b|^perplexity\/|@preset\//i;

/** Turns off the search that a request can ask for without a tool, by an option or by its choice of model. */
export function removeSearchOptions(request: Json): void {
  remove(request, ...SEARCH_OPTIONS);
  const model = string(request.model);
  if (ALWAYS_SEARCHES.test(model)) {
    throw new Rejection(403, `the model ${model} searches the web, which needs --network open.`);
  }
  if (model) request.model = model.replace(SEARCH_SUFFIX, '');
}
