import type { Provider } from '../sandbox/gateway/types.js';

export type ModelApi = 'messages' | 'responses' | 'gemini' | 'chat';

const PROVIDER_OF: Record<ModelApi, Provider> = {
  messages: 'anthropic',
  responses: 'openai',
  gemini: 'gemini',
  chat: 'openai',
};

/** The API that a model is at home with. An unknown name gets Chat Completions, which every server and proxy speaks. */
export function apiOf(model: string | null): ModelApi {
  const name = model ?? '';
  if (name.startsWith('claude-')) return 'messages';
  if (name.startsWith('gemini-')) return 'gemini';
  return /^(gpt-\d|o\d)/.test(name) ? 'responses' : 'chat';
}

export function providerOf(model: string | null): Provider {
  return PROVIDER_OF[apiOf(model)];
}
