import type { LanguageModelV3, LanguageModelV3CallOptions } from '@ai-sdk/provider';
import type { RequestInit as UndiciInit } from 'undici';
import type { HostEnv } from '../../sandbox/gateway/types.js';
import { apiOf, type ModelApi } from '../model-api.js';
import { CACHE_CONTROL, cacheKey, isWorthCaching, withCacheMarks } from './caching.js';

interface Settings {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

interface ApiSetup {
  urlVariable: string;
  keyVariable: string;
  /** What the SDK expects in a base URL, and the variable leaves out. */
  version: string;
  adapt?: (options: LanguageModelV3CallOptions, model: string) => Partial<LanguageModelV3CallOptions>;
  load: (model: string, settings: Settings) => Promise<LanguageModelV3>;
}

const OPENAI = { urlVariable: 'OPENAI_BASE_URL', keyVariable: 'OPENAI_API_KEY', version: '' };

/** The SDK's providers are used without its core, which is where its retries, telemetry and warnings live. */
const API_SETUPS: Record<ModelApi, ApiSetup> = {
  messages: {
    urlVariable: 'ANTHROPIC_BASE_URL',
    keyVariable: 'ANTHROPIC_API_KEY',
    version: '/v1',
    adapt: (options) => ({
      // The SDK's default is the model's maximum, which takes longer than Anthropic allows a call that is not streamed.
      maxOutputTokens: options.maxOutputTokens ?? 16_000,
      prompt: isWorthCaching(options) ? withCacheMarks(options.prompt) : options.prompt,
    }),
    load: async (model, settings) => (await import('@ai-sdk/anthropic')).createAnthropic(settings)(model),
  },
  responses: {
    ...OPENAI,
    adapt: ({ tools, prompt }) => ({
      // Every call carries the whole conversation, so the provider need keep none of it.
      providerOptions: { openai: { store: false, promptCacheKey: cacheKey(prompt) } },
      // Strict mode, the default here, has no optional arguments.
      tools: tools?.map((tool) => ({ ...tool, strict: false })),
    }),
    load: async (model, settings) => (await import('@ai-sdk/openai')).createOpenAI(settings).responses(model),
  },
  chat: {
    ...OPENAI,
    // OpenRouter caches for Anthropic's models only when it is asked to.
    adapt: (options, model) =>
      model.includes('anthropic/') && isWorthCaching(options)
        ? { providerOptions: { chat: { cache_control: CACHE_CONTROL } } }
        : {},
    load: async (model, settings) =>
      (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({ name: 'chat', ...settings })(model),
  },
  gemini: {
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
    keyVariable: 'GEMINI_API_KEY',
    version: '/v1beta',
    load: async (model, settings) => (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings)(model),
  },
};

const GATEWAY_TOKEN = /^pawl-/;

export type Generate = LanguageModelV3['doGenerate'];

/** Checks `env` at once, and loads the model's provider at the first call. */
export function connectModel(model: string, env: HostEnv): Generate {
  const { urlVariable, keyVariable, version, adapt, load } = API_SETUPS[apiOf(model)];
  const url = env[urlVariable];
  const apiKey = env[keyVariable] ?? '';
  // Given no address or no key, the SDK would turn to the provider's host and to this process's variables.
  if (!url || !GATEWAY_TOKEN.test(apiKey)) {
    throw new Error(`${urlVariable} and ${keyVariable} must be those of a Pawl gateway to call ${model}`);
  }
  const baseURL = url.replace(/\/+$/, '') + version;
  let loading: Promise<LanguageModelV3> | undefined;
  return async (options) => {
    loading ??= fetchWithoutTimeout().then((fetch) => load(model, { baseURL, apiKey, fetch }));
    return (await loading).doGenerate({ ...options, ...adapt?.(options, model) });
  };
}

/** Node's own `fetch` gives up after five minutes, and the gateway can hold a call for longer. */
async function fetchWithoutTimeout(): Promise<typeof fetch> {
  const undici = await import('undici');
  const dispatcher = new undici.Agent({ headersTimeout: 0, bodyTimeout: 0, connectTimeout: 0 });
  const send = (url: string, init: UndiciInit): Promise<unknown> =>
    undici.fetch(url, { ...init, dispatcher, redirect: 'error' });
  // The types of undici and of Node differ in methods that the SDK does not call.
  return send as typeof fetch;
}
