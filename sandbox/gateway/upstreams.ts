import { unescape } from 'node:querystring';
import { hostProxy } from '../../store/host-proxy.js';
import { PROVIDERS, type HostEnv, type Provider } from './types.js';

/** Where a provider's calls go, and with which credentials. */
export interface Upstream {
  baseUrl: URL;
  proxy: URL | null;
  headers: Record<string, string>;
  /** The variable that holds the key, if there is one. */
  keyVariable: string | null;
  /** What must never be repeated. */
  secrets: string[];
}

interface Variables {
  title: string;
  defaultUrl: string;
  /** In order of precedence, as are the keys. */
  urls: [string, ...string[]];
  keys: string[];
  subscription: string;
}

const VARIABLES: Record<Provider, Variables> = {
  anthropic: {
    title: 'Anthropic',
    defaultUrl: 'https://api.anthropic.com',
    urls: ['ANTHROPIC_BASE_URL'],
    keys: ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'],
    subscription:
      'A subscription token from `claude setup-token` works as CLAUDE_CODE_OAUTH_TOKEN, for Claude Code only.',
  },
  openai: {
    title: 'OpenAI',
    defaultUrl: 'https://api.openai.com/v1',
    urls: ['OPENAI_BASE_URL', 'OPENAI_API_BASE'],
    keys: ['OPENAI_API_KEY', 'CODEX_API_KEY'],
    subscription: 'A ChatGPT subscription does not work.',
  },
  gemini: {
    title: 'Gemini',
    defaultUrl: 'https://generativelanguage.googleapis.com',
    urls: ['GOOGLE_GEMINI_BASE_URL'],
    keys: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    subscription: 'A Google account sign-in does not work.',
  },
};
const AZURE: Variables = { ...VARIABLES.openai, urls: ['AZURE_OPENAI_ENDPOINT'], keys: ['AZURE_OPENAI_API_KEY'] };

export function title(provider: Provider): string {
  return VARIABLES[provider].title;
}

/** Says what to set if the provider has neither a key nor a server of the user's own, which may need none. */
export function missingKey(provider: Provider, hostEnv: HostEnv): string | null {
  const { title, defaultUrl, urls, keys } = variablesOf(provider, hostEnv);
  const url = firstSet(urls, hostEnv);
  const isCustom = url && parseUrl(url.value)?.origin !== new URL(defaultUrl).origin;
  if (isCustom || firstSet(keys, hostEnv)) return null;
  return `No ${title} key is set. Set ${keys.join(' or ')}, or ${urls[0]} for a server that needs no key.`;
}

/** The provider's upstream, or a message that says why it has none. */
export function findUpstream(provider: Provider, hostEnv: HostEnv): Upstream | string {
  const missing = missingKey(provider, hostEnv);
  if (missing) return missing;
  const variables = variablesOf(provider, hostEnv);
  const url = firstSet(variables.urls, hostEnv);
  const key = firstSet(variables.keys, hostEnv);
  const baseUrl = parseUrl(url?.value ?? variables.defaultUrl);
  if (!baseUrl) return `${url?.name} is not an http or https URL.`;
  if (key && /[^ -~]/.test(key.value)) return `${key.name} holds a character that no key has, such as a line break.`;
  const proxy = hostProxy(baseUrl, hostEnv);
  if (typeof proxy === 'string') return proxy;

  const path = baseUrl.pathname.replace(/\/+$/, '');
  if (variables === AZURE) baseUrl.pathname = path.replace(/(\/openai(\/v1)?)?$/, '/openai/v1');
  else if (provider !== 'openai') baseUrl.pathname = path.replace(/\/v1(beta)?$/, '');

  const login = baseUrl.username && Buffer.from(unescape(`${baseUrl.username}:${baseUrl.password}`)).toString('base64');
  const headers = {
    ...(login && { authorization: `Basic ${login}` }),
    ...(provider === 'openai' && openAiAccount(hostEnv)),
    ...(key && keyHeaders(key)),
  };
  const secrets = [key?.value ?? '', login, baseUrl.password, proxy?.password ?? ''].filter(Boolean);
  return { baseUrl, proxy, headers, keyVariable: key?.name ?? null, secrets };
}

/** For `pawl doctor`. It asks no provider anything. */
export function describeProviders(hostEnv: HostEnv): { provider: Provider; ok: boolean; detail: string }[] {
  return PROVIDERS.map((provider) => {
    const upstream = findUpstream(provider, hostEnv);
    const ok = typeof upstream !== 'string';
    const state = ok ? `${upstream.baseUrl.origin}, with ${upstream.keyVariable ?? 'no key'}.` : upstream;
    return { provider, ok, detail: `${state} ${VARIABLES[provider].subscription}` };
  });
}

interface Setting {
  name: string;
  value: string;
}

function firstSet(names: readonly string[], hostEnv: HostEnv): Setting | undefined {
  return names.map((name) => ({ name, value: hostEnv[name]?.trim() ?? '' })).find(({ value }) => value);
}

function variablesOf(provider: Provider, hostEnv: HostEnv): Variables {
  const hasAzure = firstSet(AZURE.urls, hostEnv) && firstSet(AZURE.keys, hostEnv);
  return provider === 'openai' && hasAzure && !firstSet(VARIABLES.openai.urls, hostEnv) ? AZURE : VARIABLES[provider];
}

function parseUrl(text: string): URL | null {
  return /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : null;
}

function keyHeaders({ name, value }: Setting): Record<string, string> {
  switch (name) {
    case 'ANTHROPIC_API_KEY':
      return { 'x-api-key': value };
    case 'CLAUDE_CODE_OAUTH_TOKEN':
      return { authorization: `Bearer ${value}`, 'anthropic-beta': 'oauth-2025-04-20' };
    case 'AZURE_OPENAI_API_KEY':
      return { 'api-key': value };
    case 'GEMINI_API_KEY':
    case 'GOOGLE_API_KEY':
      return { 'x-goog-api-key': value };
    default:
      return { authorization: `Bearer ${value}` };
  }
}

function openAiAccount({ OPENAI_ORG_ID, OPENAI_PROJECT_ID }: HostEnv): Record<string, string> {
  return {
    ...(OPENAI_ORG_ID && { 'openai-organization': OPENAI_ORG_ID }),
    ...(OPENAI_PROJECT_ID && { 'openai-project': OPENAI_PROJECT_ID }),
  };
}
