import type { Provider } from '../sandbox/gateway/types.js';

/** How long an agent waits for a model's answer. The gateway holds a call for as long as the provider is down. */
export const MODEL_TIMEOUT_MS = 24 * 60 * 60 * 1000;

export type ModelApi = 'messages' | 'responses' | 'gemini' | 'chat';

const PROVIDER_OF: Record<ModelApi, Provider> = {
  messages: 'anthropic',
  responses: 'openai',
  gemini: 'gemini',
  chat: 'openai',
};

/** The API that a model's own provider offers for it. An unknown name gets Chat Completions, which every server and proxy speaks. */
export function apiOf(model: string | null): ModelApi {
  const name = model ?? '';
  if (name.startsWith('claude-')) return 'messages';
  if (name.startsWith('gemini-')) return 'gemini';
  return /^(gpt-\d|o\d)/.test(name) ? 'responses' : 'chat';
}

export function providerOf(model: string | null): Provider {
  return PROVIDER_OF[apiOf(model)];
}
