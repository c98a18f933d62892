import { expect, test } from 'vitest';
import { hostProxy } from '../../store/host-proxy.js';
import { json, KEY, rig, SAMPLES } from '../../e2e/gateway-rig.js';
import { describeProviders, findUpstream, missingKey } from './upstreams.js';

const { anthropic, chat, gemini } = SAMPLES;
const bearer = { authorization: `Bearer ${KEY}` };

test.each([
  [
    'a bearer token and a path prefix',
    (url) => ({ ANTHROPIC_BASE_URL: `${url}/llm/v1/`, ANTHROPIC_AUTH_TOKEN: `${KEY}\n` }),
    anthropic.path,
    { url: '/llm/v1/messages?beta=true', headers: bearer },
  ],
  [
    'a subscription token',
    (url) => ({ ANTHROPIC_BASE_URL: url, CLAUDE_CODE_OAUTH_TOKEN: KEY }),
    anthropic.path,
    { headers: { ...bearer, 'anthropic-beta': 'oauth-2025-04-20,thinking' } },
  ],
  [
    'Azure',
    (url) => ({ AZURE_OPENAI_ENDPOINT: `${url}/`, AZURE_OPENAI_API_KEY: KEY }),
    chat.path,
    { url: '/openai/v1/chat/completions', headers: { 'api-key': KEY } },
  ],
  [
    'a server with no key',
    (url) => ({ OPENAI_API_BASE: `${url}/api?api-version=1` }),
    chat.path,
    {
      url: '/api/chat/completions?api-version=1',
      headers: expect.not.objectContaining({ authorization: expect.anything() }),
    },
  ],
  [
    'a login in the URL',
    (url) => ({ OPENAI_BASE_URL: url.replace('//', '//me:p%40ss@') }),
    chat.path,
    { headers: { authorization: `Basic ${btoa('me:p@ss')}` } },
  ],
  [
    'GOOGLE_API_KEY',
    (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GOOGLE_API_KEY: KEY }),
    gemini.path,
    { url: gemini.path, headers: { 'x-goog-api-key': KEY } },
  ],
  [
    "the host's proxy",
    (url) => ({ OPENAI_BASE_URL: 'http://model.invalid/v1', HTTP_PROXY: url }),
    chat.path,
    { url: 'http://model.invalid/v1/chat/completions' },
  ],
])('reaches an upstream with %s', async (_name, hostEnv, path, expected) => {
  const { send, requests } = await rig([json(200, {})], { hostEnv });
  await send(path, { model: 'm' }, { 'anthropic-beta': 'thinking' });
  expect(requests).toMatchObject([expected]);
});

test.each([
  ['https://api.example.com', '', true],
  ['https://api.example.com', 'ample.com, api.example.com:8443', true],
  ['https://api.example.com', 'other.org,.example.com', false],
  ['https://api.example.com', 'api.example.com:443', false],
  ['https://api.example.com', '*', false],
  ['https://localhost:8000', '', false],
  ['http://api.example.com', '', false],
])('%s with NO_PROXY=%j takes HTTPS_PROXY: %s', (url, NO_PROXY, proxied) => {
  const proxy = hostProxy(new URL(url), { https_proxy: 'proxy.invalid:3128', NO_PROXY });
  expect(proxy?.href).toBe(proxied ? 'http://proxy.invalid:3128/' : undefined);
});

test('a key is missing unless one is set, or a server that may need none', () => {
  expect(missingKey('gemini', { GEMINI_API_KEY: ' ' })).toMatch(/GEMINI_API_KEY or GOOGLE_API_KEY/);
  expect(missingKey('openai', { OPENAI_BASE_URL: 'https://api.openai.com/v1' })).toMatch(/OPENAI_API_KEY/);
  expect(missingKey('openai', { OPENAI_BASE_URL: 'http://localhost:11434/v1' })).toBeNull();
  expect(missingKey('anthropic', { CLAUDE_CODE_OAUTH_TOKEN: KEY })).toBeNull();
});

test('a key with a line break is named, not shown', () => {
  expect(findUpstream('openai', { OPENAI_API_KEY: 'one\ntwo' })).toMatch(/^OPENAI_API_KEY holds a character/);
});

test('describes each provider without its key', () => {
  const described = describeProviders({
    ANTHROPIC_API_KEY: KEY,
    OPENAI_BASE_URL: 'https://me:secret@llm.invalid/secret',
  });
  expect(described.map(({ ok }) => ok)).toEqual([true, true, false]);
  expect(described[0].detail).toMatch(/ANTHROPIC_API_KEY.*subscription/);
  expect(JSON.stringify(described)).not.toMatch(/secret|sk-real/);
});
